from playwright.sync_api import expect

expect.set_options(timeout=15_000)


def send(page, line):
    page.locator("#line").fill(line)
    page.locator("#line").press("Enter")
    expect(page.locator("#line")).to_have_value("")


def ask(page, question):
    page.get_by_label("Your question").fill(question)
    page.get_by_label("Your question").press("Enter")
    answer = page.locator(".exchange", has_text=question)
    expect(answer).to_have_attribute("data-answered", "true")
    return answer


def test_on_a_phone_a_player_asks_why_a_spell_was_refused_and_agrees_to_a_rank(phone):
    phone.get_by_role("button", name="Begin").click()
    for number in (2, 3, 4):
        send(phone, "/use scorching ray")
        expect(phone.locator(f"#turn-{number}")).to_have_attribute("data-status", "done")
    phone.get_by_role("button", name="Why?").click()
    answer = phone.locator(".exchange").last
    expect(answer).to_contain_text("No 2nd-level spell slot or higher left. Nothing was paid.")
    expect(answer).to_contain_text("It would work after a long rest")
    answer.locator("summary", has_text="Scorching Ray").click()
    expect(answer.get_by_text("Costs a 2nd-level spell slot")).to_be_visible()
    answer.get_by_role("link", name="Scorching Ray in the log").click()
    expect(phone.locator("#chip-4-1 li")).to_be_in_viewport()
    expect(phone.locator(".turn")).to_have_count(4)

    phone.get_by_role("button", name="Ask the GM").click()
    ask(phone, "can I learn <b>quick off the mark</b>?").get_by_role("button", name="Agree").click()
    expect(phone.locator(".proposal.applied")).to_have_count(1)
    card = ask(phone, "raise it a rank please").locator(".proposal")
    expect(card).to_contain_text("Raise Quick off the Mark to rank 2")
    expect(phone.locator("#sheet")).to_contain_text("Rank 1 of 3")
    card.get_by_role("button", name="Agree").click()
    expect(card).to_contain_text("Done.")
    assert phone.evaluate("document.documentElement.scrollWidth <= innerWidth")
    phone.get_by_role("button", name="Back to the table").click()
    expect(phone.locator("#turn-6 .chip")).to_contain_text("Rank 2 of 3")
    expect(phone.locator("#sheet")).to_contain_text("Rank 2 of 3")

    phone.locator("#undo").click()
    expect(phone.locator("#sheet")).to_contain_text("Rank 1 of 3")
    phone.reload()
    send(phone, "/ask what does prone mean")
    expect(phone.locator(".exchange").last).to_contain_text("You are on the ground")
    expect(card).to_contain_text("since undone")


def test_with_no_story_the_gm_grants_a_card_and_starts_an_encounter(page, friend, monkeypatch):
    monkeypatch.setattr("rulebard.server.play.counsel.encounters.MAX_FIGHTS", 3)
    page.get_by_label("No story").check()
    page.get_by_label("As the GM").check()
    page.get_by_role("button", name="Begin").click()
    ann = friend(page.get_by_label("Invite link for a player").input_value())
    ann.get_by_label("Your name").fill("Ann")
    ann.get_by_role("button", name="Take a seat").click()
    page.get_by_role("link", name="To the table").click()

    send(ann, "/ask can I have a healing potion")
    ann.get_by_role("button", name="Agree").click()
    expect(ann.locator(".proposal")).to_contain_text("Waiting for Host")
    waiting = page.locator("#next .proposal")
    expect(waiting).to_be_in_viewport()
    expect(waiting).to_contain_text("Ann asks for your word")
    expect(waiting.get_by_role("button", name="Agree")).to_have_css("text-decoration-line", "none")
    waiting.get_by_role("button", name="Agree").click()
    expect(ann.locator(".proposal")).to_contain_text("Done.")
    expect(waiting).to_have_count(0)

    page.get_by_text("Build an encounter").click()
    page.get_by_label("Theme or foes").fill("goblins")
    page.get_by_label("How perilous").select_option("Hard")
    page.get_by_role("button", name="Weigh it up").click()
    expect(page.locator(".exchange")).to_contain_text("From 3 simulated fights")
    page.get_by_role("button", name="Start this fight").click()
    expect(ann.locator("#fight")).to_contain_text("Goblin")
