"""One conversation, as each program exports it."""

TURNS = [
    ("Mira Solberg", "I sent the budget to Owen."),
    ("Tom Varley", "Did he approve it?"),
    ("Mira Solberg", "I think so."),
    ("Tom Varley", "I owe you a coffee."),
]
# {n} is the turn's number.
STYLES = {
    "typed": "{name}: {said}\n",
    "typed, with blank lines": "{name}: {said}\n\n",
    "the words on the next line": "{name}:\n{said}\n\n",
    "time before": "[00:00:0{n}] {name}: {said}\n",
    "bare time before": "00:0{n} {name}: {said}\n",
    "time after": "{name} (00:0{n}): {said}\n",
    "time after the colon": "{name}: [00:00:0{n}] {said}\n",
    "time above": "00:0{n}\n{name}\n{said}\n\n",
    "with a role": "{name} (Guest): {said}\n",
    "name alone": "{name}\n{said}\n\n",
    "Rev": "{name} (00:0{n}):\n{said}\n\n",
    "Zoom chat": "10:01:0{n} From {name} to Everyone:\n\t{said}\n",
    "old Zoom chat": "10:01:0{n}\t From  {name} : {said}\n",
    "Zoom recording's chat": "00:01:0{n}\t{name}:\t{said}\n",
    "Zoom captions": "[{name}] 10:01:0{n}\n{said}\n\n",
    "Zoom cues": "{n}\n00:00:0{n}.000 --> 00:00:0{n}.900\n{name}: {said}\n\n",
    "Teams": "{name}   0:0{n}\n{said}\n\n",
    "old Teams": "0:0:{n}.0 --> 0:0:{n}.900\n{name}\n{said}\n",
    "Teams chat": "[3/4 10:0{n} AM] {name}\n{said}\n",
    "Otter": "{name}  0:0{n}  \n{said}\n\n",
    "Slack": "{name}  [10:0{n} AM]\n{said}\n\n",
    "Slack, copied": "{name}\n  10:0{n} AM\n{said}\n",
    "Slack export": "[2024-03-04 10:0{n}:00] {name}: {said}\n",
    "WhatsApp on Android": "3/4/24, 10:0{n}\u202fPM - {name}: {said}\n",
    "WhatsApp on iOS": "\u200e[04.03.24, 22:0{n}:00] {name}: {said}\r\n",
    "bold": "**{name}:** {said}\n\n",
    "bold, colon outside": "**{name}**: {said}\n",
    "bold, time after": "**{name}** (00:0{n}): {said}\n\n",
    "bold, on its own line": "**{name}**\n{said}\n\n",
    "bold and a time, on their own line": "**{name}** 10:0{n} AM\n{said}\n\n",
    "bold, in a list": "- **[00:0{n}] {name}:** {said}\n",
    "the time before the day": "[18:2{n}, 05/11/2023] {name}: {said}\n",
    "a colon after the stamp": "6/18/15, 4:12:0{n} PM: {name}: {said}\n",
    "a spaced meridiem": "5/11/2023 6:2{n} p.\xa0m. - {name}: {said}\n",
    "full stops in the clock": "5.11.2023 18.2{n} - {name}: {said}\n",
    "a day in words": "[Mon, 4 Mar 2024 10:0{n}:00 +0100] {name}: {said}\n",
    "ISO 8601": "2024-03-04T10:0{n}:00.123Z | {name}: {said}\n",
    "seconds": "[{n}.40s -> {n}.90s] {name}: {said}\n",
    "bare seconds": "{name} [{n}.40 - {n}.90]: {said}\n",
    "a firm after a bar": "{name} | Tessel: {said}\n",
    "a firm after a slash": "{name} / Marlow Bank: {said}\n",
    "a post after a comma": "{name}, Head of Sales, Tessel Ltd.: {said}\n\n",
    "a post on the name's line": "{name} -- Chief Financial Officer\n\n{said}\n\n",
    "a firm and a time, no colon": "{name} (Tessel) 0:0{n} {said}\n",
    "a mail address": "{name} <me@a.org> 10:0{n} AM\n{said}\n",
    "Discord": "{name} — Today at 10:0{n} AM\n{said}\n",
    "Telegram": "{name}, [04.03.2024 10:0{n}]\n{said}\n\n",
    "in round brackets": "({name}) {said}\n",
    "in square brackets": "[{name}] {said}\n",
    "in brackets, after a time": "[00:0{n}.000 --> 00:0{n}.900] [{name}]: {said}\n",
    "IRC": "10:0{n} <{name}> {said}\n",
    "a dash": "{name} - {said}\n",
    "a tab": "{name}\t{said}\n",
    "columns": "00:00:0{n}\t{name}\t{said}\n",
    "no space after the colon": "{name}:{said}\n",
}
CUES = {
    "vtt": "00:00:0{n}.000 --> 00:00:0{n}.900\n<v {name}>{said}</v>\n\n",
    "srt": "{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{name}: {said}\n\n",
}


def written(style, turns=TURNS):
    return "".join(
        style.format(n=n, name=name, said=said) for n, (name, said) in enumerate(turns, 1)
    )
