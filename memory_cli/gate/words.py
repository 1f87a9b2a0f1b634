"""English words that say little about a prompt's subject, however rare they are in a store.

A store of fifty facts cannot tell that "thanks" is commoner than "Kafka". These lists stand in for
the word frequencies that it lacks. Other languages have only their stop words.
"""

from functools import cache

from memory_cli.text.analysis import Analyzer

# How people address an assistant, and the glue of any sentence.
_EMPTY = """
actually agree ahead almost alright already also always another anybody anyone anything anyway
anywhere awesome basically bit bye certainly cheers cool currently definitely done either else
enough especially even ever every everybody everyone everything exactly excellent fine get give go
going gone gonna good got great guess hello hey hi hm hmm however idea instead just kind kindly know
let lgtm like little lol look lot many may maybe mean mind much must need neither never nice nobody
none nope nothing now often oh ok okay one oops perfect perhaps please pretty probably proceed quite
rather really right say see seem simply since somebody someone something sometimes somewhere soon
sorry sound still stuff suppose sure tell thank thanks thing think though thx together try unless
use usually want way well whatever whether wish within without wonder wow yeah yep yes yet
"""
# The everyday vocabulary of work and of programming, which fits any subject.
_EVERYDAY = """
able across add afternoon ago allow along answer appear around ask away back bad become begin behind
best better big break bring broken call care carry case cause change check clean clear close code
come complete continue correct create day describe detail difference different early easy eight end
example explain fact far fast feel file find finish first five fix follow four free full function
half hand happen hard help high hold home hour implement important include inside issue item keep
large last late later leave less life line list live long low made main make matter minute miss
mistake moment month morning move name near new next night nine number old open option order part
people person pick place plan point possible previous problem program project put question quick
read ready real reason remove repeat repo repository rest result return run second set seven short
show side simple single six small start stay step stop summary take task team ten third three time
today tomorrow tonight top turn twice two understand update value wait week whole word work world
write wrong year yesterday monday tuesday wednesday thursday friday saturday sunday weekend
"""
# What any code is made of, and what is done to it in any editor.
_CODE = """
argument array attribute block boolean bracket character class comment condition constant convert
copy declare define dict dictionary docstring element expression extract float format helper import
indent indentation inline input instance integer iterate keyword literal loop map match method
module object operator output parameter pattern print recursion reference regex rename replace
reverse sort space split statement string swap syntax tab type typo undo variable wrap
"""
# A prompt with one of these is about software, so a word that it shares is no mere homonym.
_SOFTWARE = """
api app backend bug build ci cli client code commit compile component config crash data database
debug dependency deploy dev docs endpoint env error exception fail feature field file fix frontend
git handler implement install job library log merge method migration module package page patch
pipeline pr prod production query refactor release request response route schema script server
service spec sql staging test ui upgrade url user version
"""
_CODE_WEIGHT, _EVERYDAY_WEIGHT = 0.45, 0.3
# A prompt with one of these asks about this project, and not about the world.
OURS = frozenset({"we", "our", "ours", "here", "repo", "repository", "codebase", "project"})


@cache
def plain_weights(analyzer: Analyzer) -> dict[str, float]:
    """From 0 to 1, by stem. A word that is not here weighs 1."""
    lists = ((_CODE, _CODE_WEIGHT), (_EVERYDAY, _EVERYDAY_WEIGHT), (_EMPTY, 0.0))
    return {analyzer.stems(word)[0]: weight for words, weight in lists for word in words.split()}


@cache
def software_terms(analyzer: Analyzer) -> frozenset[str]:
    return frozenset(analyzer.stems(word)[0] for word in _SOFTWARE.split())
