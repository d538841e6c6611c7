"""The learned player's functions that the loop and Python call."""

from splendor_sim.engine.forking import nth_block
from splendor_sim.games.state import MOST_SEATS, Block
from splendor_sim.players.master.memory import MOST_CHOICES, NONE, ROOT, Mind, Question
from splendor_sim.players.master.planning import has_plan, play_planned, think_about, write_plan
from splendor_sim.players.master.practice import practise
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.values import WIDTH, each


@routine
def choose(block: Block, mind: Mind) -> None:
    for lane in each(block.deciding):
        if block.step == 0:
            mind.plans[lane].length = 0
            continue
        if has_plan(block, lane, mind):
            pass
        elif mind.notebook.room:
            practise(block, lane, mind)
        else:
            think_about(block, lane, mind)
            # A search settles one choice at a time, since the solver has only judged the first.
            write_plan(mind, mind.plans[lane], 1 if mind.think else MOST_CHOICES)
        play_planned(block, lane, mind)


@routine
def consider(blocks: Block, mind: Mind) -> None:
    """Answers `mind.questions`, about games that wait at a decision."""
    for nth in range(mind.question_count):
        question = mind.questions[nth]
        mind.script_length = question.script_length
        for choice in range(question.script_length):
            mind.script[choice] = question.script[choice]
        block = nth_block(blocks, question.lane // WIDTH)
        question.verdict = think_about(block, question.lane % WIDTH, mind)
        for seat in range(MOST_SEATS):
            question.shares[seat] = mind.edges[mind.nodes[ROOT].best].shares[seat]
        _write_line(mind, question)
    mind.script_length = 0


@kernel
def _write_line(mind: Mind, question: Question) -> None:
    number, question.line_length = ROOT, 0
    while number != NONE and question.line_length < MOST_CHOICES:
        node = mind.nodes[number]
        edge, listed = mind.edges[node.best], mind.trial[0].house.option_lists[node.step]
        question.line[question.line_length] = listed.first_action + edge.option
        question.line_length += 1
        number = edge.child


ENTRIES = (choose, consider)
