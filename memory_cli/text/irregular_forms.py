"""English forms that no stemmer can bring to their base, such as "bought" or "children"."""

# The base, then its forms. Those that are common words of their own ("left", "bit") are left out.
_FAMILIES = """
arise arose arisen, awake awoke awoken, beat beaten, become became, begin began begun, bend bent,
bite bitten, bleed bled, blow blew blown, break broke broken, breed bred, bring brought,
build built, burn burnt, buy bought, catch caught, choose chose chosen, cling clung, come came,
creep crept, deal dealt, dig dug, draw drew drawn, dream dreamt, drink drank drunk,
drive drove driven, eat ate eaten, fall fell fallen, feed fed, feel felt, fight fought, find found,
flee fled, fly flew flown, forbid forbade forbidden, forget forgot forgotten,
forgive forgave forgiven, freeze froze frozen, get got gotten, give gave given, go goes went gone,
grow grew grown, hang hung, hear heard, hide hid hidden, hold held, keep kept, know knew known,
lay laid, leap leapt, learn learnt, lend lent, lose lost, make made, mean meant, meet met,
mistake mistook mistaken, overcome overcame, override overrode overridden,
overwrite overwrote overwritten, pay paid, prove proven, rebuild rebuilt, rerun reran,
rewrite rewrote rewritten, ride rode ridden, ring rang rung, rise risen, run ran, say said,
see saw seen, seek sought, sell sold, send sent, shake shook shaken, shine shone, shoot shot,
show shown, shrink shrank shrunk, sing sang sung, sink sank sunk, sit sat, sleep slept, slide slid,
speak spoke spoken, speed sped, spend spent, spin spun, stand stood, steal stole stolen,
stick stuck, sting stung, strike struck, swear swore sworn, sweep swept, swim swam swum,
swing swung, take took taken, teach taught, tear tore torn, tell told, think thought thoughts,
throw threw thrown, understand understood, undo undid undone, wake woke woken, wear wore worn,
weep wept, win won, withdraw withdrew withdrawn, write wrote written, analysis analyses,
appendix appendices, child children, criterion criteria, foot feet, goose geese, half halves,
hypothesis hypotheses, index indices, knife knives, man men, matrix matrices, mouse mice,
phenomenon phenomena, radius radii, schema schemata, shelf shelves, tooth teeth, vertex vertices,
wife wives, wolf wolves, woman women
"""
BASE_FORMS = {form: base for base, *forms in map(str.split, _FAMILIES.split(",")) for form in forms}
