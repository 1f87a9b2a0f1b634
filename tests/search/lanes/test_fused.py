import random

from memory_cli.search.lanes import Fused, best


def test_the_leaders_follow_the_total_as_lanes_add_to_it():
    chance, paths = random.Random(0), [f"{number}.json" for number in range(300)]
    for _ in range(200):
        fused = Fused({"lane": chance.choice((0.5, 1))})
        for _ in range(4):
            hits = chance.sample(range(300), chance.choice((0, 2, 30, 300)))
            fused.add("lane", {number: chance.randint(0, 40) for number in hits})
            count, least = chance.randint(1, 60), chance.randint(10, 80)
            assert best(fused.leaders(count), count, paths) == best(fused.total, count, paths)
            above = {(number, score) for number, score in fused.total.items() if score >= least}
            assert fused.down_to(least).items() >= above
