"""UniMorph's Finnish table has 2,490,377 rows, which the jobs that read it must have room for."""

import itertools
import re
import tracemalloc

from support import ROOT
from unilemma.formats.tables import read_tables
from unilemma.text.spelling import Spelling

LARGEST_TABLE, SAMPLE = 2_490_377, 30_000


def test_a_table_of_that_size_fits_in_half_of_the_least_that_its_jobs_ask_for(write):
    stems = map("".join, itertools.product("kmprst", "aeiouä", "lnrst", "aeiouä", "hjkv"))
    endings = [
        case + owner for case in ("ssa", "sta", "lla", "lta", "lle") for owner in ("ni", "si")
    ]
    rows = (f"{stem}inen\t{stem}ise{ending}\tN;SG\n" for stem in stems for ending in endings)
    path = write("tables.tsv", "".join(itertools.islice(rows, SAMPLE)))
    tracemalloc.start()
    tables = read_tables([path], Spelling("fi"))
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    rules = "".join(path.read_text() for path in (ROOT / "workflow/rules").glob("*.smk"))
    readers = [rule for rule in rules.split("\nrule ") if 'study.input("tables")' in rule]
    least = min(int(re.search(r"mem_mb=growing\((\d+)", rule)[1]) for rule in readers)
    assert tables.rows == SAMPLE
    assert held / SAMPLE * LARGEST_TABLE / 1e6 < least / 2
