import asyncio
import re

import msgspec
import pytest

from solitaire_client import RefusedError, connect, settings
from solitaire_client.home import private
from solitaire_client.home.visit import Visit
from solitaire_client.screens import start
from solitaire_client.settings import Settings
from solitaire_client.text.app import TextApp
from solitaire_client.text.console import Console
from solitaire_engine.rules.games import GAMES
from tests.support.dsol import finish, read_until
from tests.support.positions import WON
from tests.support.serving import NOON, HandClock


class Window:
    """One person's text mode, with what it has said."""

    def __init__(self, url, begin, *, interactive=True):
        self.said, self.heard, self.news = [], 0, asyncio.Event()
        self.console = Console(self.write, interactive=interactive)
        self.task = asyncio.create_task(self.run(url, begin))
        self.task.add_done_callback(lambda _: self.news.set())

    async def run(self, url, begin):
        async with Visit(url) as visit:
            await TextApp(visit, self.console, Settings(auto_play=False)).begin(begin)

    def write(self, line):
        self.said.append(line)
        self.news.set()

    async def hear(self, pattern):
        while True:
            while self.heard < len(self.said):
                self.heard += 1
                if found := re.search(pattern, self.said[self.heard - 1]):
                    return found
            assert not self.task.done(), (pattern, self.said, self.task.result())
            self.news.clear()
            await self.news.wait()

    async def type(self, line, answer):
        self.console.feed(line)
        return await self.hear(answer)


async def piped(server, begin, *lines):
    window = Window(server.url, begin, interactive=False)
    for line in (*lines, None):
        window.console.feed(line)
    await window.task
    return window.said


async def test_a_pipe_is_answered_line_by_line_in_order(server):
    lines = ("draw", "ad", "undo", "5s 1", "nonsense", "w", "score")
    said = await piped(server, start.PlayAlone(deal="7"), *lines)
    assert said[said.index("Pile 7: 6 face down, then king of spades.") + 1 :][:2] == [
        "Drew 7 of clubs.",
        "Ace of diamonds home from pile 6. 8 of hearts turns up on pile 6. 1 home.",
    ]
    assert said[-5:-2] == [
        "5 of spades cannot go on jack of spades: build down in alternating colours.",
        "I do not understand 'nonsense'. Type help, or moves.",
        "Waste: 1 card, 7 of clubs on top.",
    ]
    assert said[-1] == "Your game is saved. To carry on: dsol resume"
    assert "Waste: 1 card, 7 of clubs on top." in await piped(server, start.Resume())


async def test_undo_all_and_redo_all_read_the_table_once(server):
    lines = ("draw", "ad", "draw", "undo all", "redo all", "redo all")
    said = await piped(server, start.PlayAlone(deal="7"), *lines)
    tops = [line for line in said if line.startswith("Pile 6")]
    assert [line.endswith("ace of diamonds.") for line in tops] == [True, True, False]
    assert not {"Undone.", "Redone."} & set(said)
    assert said[-2] == "There is nothing to redo."


@pytest.mark.parametrize("game", GAMES)
async def test_every_game_is_read_out_and_takes_the_moves_that_it_lists(server, game):
    window = Window(server.url, start.PlayAlone(game, deal="1"))
    await window.hear("The game is on")
    made = 0
    for _ in range(6):
        first = len(window.said)
        can = await window.type("moves", r"You can(not)? draw")
        offered = re.findall(r"Type (\w+ \w+ \w+)\.", " ".join(window.said[first:]))
        for move in offered[:1] + ([] if can[1] else ["draw"]):
            await window.type(move, r"from|Drew|Dealt|Shifted|turned over|no cards|no shifts")
            made += not window.said[-1].startswith("There are no")
    await window.type("score", rf"home\. {made} moves")
    await window.type("quit", "Your game is saved")
    await window.task
    assert made
    assert all(line.isascii() and "??" not in line for line in window.said)


async def test_a_pyramid_is_told_in_pairs_and_won_at_its_own_goal(server):
    record = WON["pyramid"]
    said = await piped(server, start.PlayAlone("pyramid", cards=record.deals[0]), *record.moves)
    assert re.fullmatch(
        r"Pile 1: .*, under pile 2 and pile 3\.", next(s for s in said if "Pile 1" in s)
    )
    assert any(" pairs with " in line and " is uncovered on " in line for line in said)
    assert any(line.startswith("You won!") for line in said)
    assert (await piped(server, start.OpenReplay(record)))[
        -1
    ] == "The end. Won, with all 28 cards home."


async def test_the_menu_reaches_every_family_and_the_featured_dailies(server):
    said = await piped(server, start.Menu(), "8", "3", "1", "score")
    assert any("0 of 52 home" in line for line in said)
    assert any(line.startswith("FreeCell. Server") for line in said)
    assert any("Another game" in line for line in await piped(server, start.Menu(), "9", "quit"))


async def test_a_daily_challenge_is_won_through_a_pipe(serve, server, spawn):
    # A second server on the same store, two days on, tells what the first keeps secret.
    later = await serve(store=server.store, clock=HandClock(NOON + 2 * 86_400_000, running=True))
    async with connect(later.url) as client:
        challenge = await client.challenge("klondike", "2026-01-05")
    await later.stop()
    process = spawn("daily", "--server", server.url)
    ran = await asyncio.to_thread(finish, process, "\r\n".join(challenge.solution.moves))
    assert (ran.code, ran.err) == (0, "")
    assert "your one ranked attempt" in ran.out
    assert re.search(r"You won!.*\n.*2026-01-05\n52/52 home.*\nRank 1 of 1", ran.out)


async def test_two_windows_play_a_match_and_a_rematch_while_a_third_watches(server):
    host = Window(server.url, start.HostTable())
    code = (await host.hear(r"code is (\S+)\."))[1]
    watcher = Window(server.url, start.JoinTable((await host.hear(r"watching is (\S+)\."))[1]))
    await watcher.hear("north is at the table")
    guest = Window(server.url, start.JoinTable(code))
    await host.hear("north guest sits down")
    for window in (host, guest):
        await window.hear("Press Enter when ready")
        await window.type("", "You are ready")
    for window in (host, guest, watcher):
        await window.hear("The game is on")
    await host.type("draw", "^Drew")
    await watcher.hear("^north: Drew")
    await watcher.type("draw", "You are watching")
    await guest.type("say good luck", "You said")
    await host.hear("north guest said: Good luck")
    await host.type("undo", "no undo")
    await guest.type("resign", "yes or no")
    await guest.type("no", "Play on")
    await guest.type("resign", "yes or no")
    await guest.type("yes", "north wins, 0 to 0. You resigned.")
    await watcher.task
    for window in (host, guest):
        await window.hear("Type again, or quit")
        await window.type("again", "You are ready")
    for window in (host, guest):
        await window.hear("The game is on")
        await window.type("quit", "Staying away loses this match")
        await window.type("yes", "The clock is running")
        await window.task
        assert window.said.count("Type again, or quit.") == 1


async def test_a_pipes_moves_wait_for_their_turn(serve):
    server = await serve(bot_pace=0)
    said = await piped(server, start.HostTable(mode="turns", bot="easy"), *["draw"] * 3, "resign")
    turns = [line.split(":")[0][:4] for line in said if "Drew" in line]
    assert "".join(turns).removeprefix("Easy") == "DrewEasy" * 3
    assert any(line.endswith("You resigned.") for line in said)


async def test_a_racer_hears_only_the_others_count(server):
    async with connect(server.url, name="south") as south:
        room = await south.host(mode="race")
        window = Window(server.url, start.JoinTable(room.code), interactive=False)
        await room.ready()
        await window.hear("Pile 7")
        first = len(window.said)
        await room.until(room.legal_moves)
        while not (home := [move for move in room.legal_moves() if move.target[0] == "f"]):
            await room.move("draw")
        await room.move(home[0])
        await window.hear("south")
        await window.type("other", "You have")
        assert window.said[first] == "south has 1 home."
        assert window.said[first + 1].startswith("You have 0 of 52 home. south has 1 of 52 home.")
        await window.type("resign", "You resigned")
        await window.task


async def test_the_last_seconds_without_progress_are_called_out(server):
    async with connect(server.url, name="south") as south:
        room = await south.host()
        window = Window(server.url, start.JoinTable(room.code), interactive=False)
        await room.ready()
        await window.hear("The game is on")
        server.clock.advance(45_000)
        await window.type("draw", r"0:\d\d left for someone to make progress")
        server.clock.advance(15_000)
        await window.hear("A draw, 0 each. Nobody was making progress.")
        await window.task


async def test_the_private_server_offers_a_bot_at_once(serve):
    window = Window((await serve(private=True)).url, start.Menu())
    await window.type("4", "nobody else is looking")
    await window.type("bot", "Medium bot is at the table")
    window.console.feed(None)
    await window.task


async def test_being_sent_away_is_a_refusal(server):
    async with connect(server.url, name="south") as south:
        room = await south.host()
        window = Window(server.url, start.JoinTable(room.code))
        await window.hear("Press Enter")
        await room.remove_guest()
        with pytest.raises(RefusedError, match="removed you"):
            await window.task


async def test_a_replay_steps_both_ways(server):
    said = await piped(server, start.PlayAlone(deal="7"), "draw", "ad", "resign")
    window = Window(server.url, start.OpenReplay(said[-1].split()[-1]))
    await window.type("", "Move 1 at .*: Drew 7 of clubs")
    await window.type("2", "The end. 1 card home. The game was ended.")
    await window.type("back", "Move 1 ")
    await window.type("look", "north has 0 of 52 home")
    window.console.feed("quit")
    await window.task


async def test_one_user_hosts_and_joins_in_two_processes(private_servers, spawn):
    await private.ensure_running()
    host = spawn("host", "--lan")
    assert "127.0.0.1:" in read_until(host, "Open to this network")
    code = read_until(host, "table's code").split()[-1].rstrip(".")
    assert read_until(host, "A friend types").endswith(f"/join/{code}")
    host.stdin.write("qr\n")
    host.stdin.flush()
    assert "█ ▄▄▄▄▄ █" in read_until(host, "▄▄▄▄▄")
    assert read_until(host, "That is the QR code").endswith(f"/join/{code}")
    guest = finish(spawn("join", *code.lower().split("-")), "draw\nresign\n")
    assert (guest.code, guest.err) == (0, "")
    assert "north wins, 0 to 0. You resigned." in guest.out
    assert read_until(host, "You win") == "You win, 0 to 0. north guest resigned."
    assert finish(host).code == 0


async def test_a_pipe_plays_a_series_to_its_end(server):
    window = Window(server.url, start.HostTable(best_of=3, bot="easy"), interactive=False)
    await window.type("resign", r"Best of 3: You 0, Easy bot 1\.$")
    await window.type("resign", r"You 0, Easy bot 2\. The series is over")
    await window.task


async def test_the_double_daily_is_played_by_turns_and_ranked(serve):
    said = await piped(await serve(bot_pace=0), start.OpenDaily("double"), "draw", "resign")
    assert any("against the bot" in line for line in said)
    assert "Rank 1 of 1" in said


async def test_a_person_hears_the_daily_rules_before_the_clock_starts(server):
    window = Window(server.url, start.OpenDaily("double"))
    await window.hear("one ranked attempt.*an hour")
    await window.hear("Press Enter to start")
    window.console.feed("quit")
    await window.task
    assert (await piped(server, start.Resume()))[0].startswith("You have no game")
    window = Window(server.url, start.OpenDaily("double"))
    await window.hear("Press Enter to start")
    await window.type("", "This is your one ranked attempt")
    await window.type("rules", "It lasts 60 minutes at most")
    await window.type("quit", "The clock is running. To carry on")
    await window.task


async def test_a_card_named_out_of_turn_is_refused_for_that(server):
    async with connect(server.url, name="south") as south:
        room = await south.host(mode="turns")
        window = Window(server.url, start.JoinTable(room.code))
        await window.hear("Press Enter when ready")
        await window.type("", "You are ready. Waiting for south.")
        await room.ready()
        if (await window.hear("(Your|south's) turn"))[1] == "Your":
            await window.type("draw", "south's turn")
        await window.type(room.view.layout(1).piles["t1"].cards[-1], "It is not your turn")
        await room.done()
        await window.hear("south is done")
        await window.type("score", "south's turn. south is done")
        window.console.feed(None)
        await window.task


async def test_a_third_person_is_offered_watching_and_an_interrupted_guest_frees_the_seat(server):
    async with connect(server.url, name="south") as south:
        full, free = await south.host(bot="easy"), await south.host()
        await full.ready()
        third = Window(server.url, start.JoinTable(full.code))
        await third.hear("That table is full")
        await third.type("1", "south's cards")
        third.console.feed("quit")
        await third.task
        guest = Window(server.url, start.JoinTable(free.code))
        await guest.hear("Press Enter")
        guest.task.cancel()
        await asyncio.wait([guest.task])
        await free.until(lambda: free.state.seats[1] is None)


async def test_a_link_to_another_server_ends_with_how_to_keep_it(serve, server):
    there = await serve()
    async with Visit(there.url, name="south") as south:
        link = south.link("join", (await (await south.client()).host()).code)
        said = await piped(server, start.JoinTable(f"{link}."))
    assert said[-1].endswith(f"dsol server {there.url}")


async def test_agnes_says_its_base_rank(server):
    said = await piped(server, start.PlayAlone("agnes", deal="1"))
    assert re.search(r"Foundations: (\w+) of \w+\. Each starts with the rank \1\.", " ".join(said))


async def test_an_enter_typed_ahead_does_not_start_the_daily(server):
    window = Window(server.url, start.OpenDaily("double"))
    await window.type("", "Press Enter to start")
    window.console.feed("quit")
    await window.task
    assert (await piped(server, start.Resume()))[0].startswith("You have no game")


async def test_a_pipe_resumes_its_game_although_a_table_waits(server):
    async with Visit(server.url) as visit:
        client = await visit.client()
        await (await client.host("caprice", mode="solo")).close()
        await client.host()
        assert (await piped(server, start.Resume(), "score"))[0].startswith("Caprice")


async def test_a_person_can_look_and_quit_with_the_server_down(server):
    window = Window(server.url, start.PlayAlone(deal="7"))
    await window.hear("The game is on")
    await server.stop()
    await window.hear("Trying again")
    await window.type("draw", "that was not sent")
    await window.type("look", "Stock: 24")
    await window.type("quit", "Your game is saved")
    await window.task


async def test_the_ascii_setting_holds_for_a_replays_names(spawn, tmp_path):
    file = tmp_path / "game.json"
    file.write_bytes(msgspec.json.encode(msgspec.structs.replace(WON["golf"], names=("Zoë",))))
    settings.save("ascii", True)
    ran = await asyncio.to_thread(finish, spawn("replay", str(file)))
    assert "Zo? has 0 of 35 home." in ran.out


async def test_a_table_that_starts_short_is_told_under_its_new_numbers(serve):
    server = await serve(clock=HandClock())
    host = Window(server.url, start.HostTable("nerts", seats=4))
    code = (await host.hear(r"code is (\S+)\."))[1]
    await host.type("bot", "Medium bot sits down")
    guest = Window(server.url, start.JoinTable(code))
    await host.hear("north guest sits down")
    await host.type("bot hard 4", "Hard bot sits down")
    await host.type("remove medium bot", "Medium bot has left")
    await host.type("seats", "Seat 2: empty")
    await guest.type("start", "Only the host")
    await host.type("start", "The game is on")
    await guest.hear("The table is now for 3")
    await guest.type("d", "^Drew ")
    await guest.type("other 3", "Hard bot's cards")
    await guest.hear("You have 0 home and 13 in reserve: score -26, total 0")
    guest.console.feed("resign")
    await guest.type("yes", "You are out of this match")
    host.console.feed("resign")
    await host.type("yes", "Placings: 1st Hard bot, -26; 2nd You, -26; 3rd north guest, -26")
    await host.hear("Type again for the next round")
    for window in (host, guest):
        await window.type("quit", "Your seat is kept")
        await window.task


async def test_a_rotation_is_told_once_and_a_proposal_can_be_accepted(server):
    async with connect(server.url, name="west") as client:
        theirs = await client.host("nerts")
        theirs.ready()
        me = Window(server.url, start.JoinTable(theirs.code))
        await me.hear("Press Enter when ready")
        await me.type("", "The game is on")
        await theirs.done(stand=True)
        await me.type("done", "Everyone was stuck")
        await theirs.leave()
        await me.task
        assert sum("Everyone was stuck" in line for line in me.said) == 1

        theirs = await client.host()
        theirs.ready()
        me = Window(server.url, start.JoinTable(theirs.code))
        await me.hear("Press Enter when ready")
        await me.type("", "The game is on")
        await theirs.done(stand=True)
        await me.type("done", r"There was still a move: \w+ of ")
        await theirs.ready(deal="swap")
        await me.hear("west proposes a return match with the decks swapped")
        await me.type("again", "The decks are swapped")
        await theirs.leave()
        await me.hear("You take it over both matches, 52 to 0")
        await me.task


async def test_guests_hear_of_empty_seats_a_new_host_and_the_words_in_the_rules(server):
    async with connect(server.url, name="west") as client:
        theirs = await client.host("nerts", seats=4)
        await theirs.add_bot(3, "easy")
        me = Window(server.url, start.JoinTable(theirs.code))
        await me.hear("west is at the table")
        await theirs.ready()
        await me.hear("west is ready")
        await me.type("ready", "You are ready. Waiting for 1 more player to join.")
        await theirs.start()
        await me.hear("^Reserve: 12 face down")
        await me.type("reserve1", "^Reserve: ")
        await me.type("reserve", "^Reserve: ")
        await me.type("rules", "as a 6 on a 7. A space is an empty pile. A pass is")
        await theirs.leave()
        await me.hear("You are the host now")
        me.console.feed(None)
        await me.task
