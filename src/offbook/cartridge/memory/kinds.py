"""Whether a statement is worth remembering, as what, and how much it matters."""

import regex

from offbook.cartridge.memory.mood import feeling_of
from offbook.cartridge.memory.record import Kind
from offbook.cartridge.memory.statements import Statement, unquoted

ADVERBS = (
    r"(?:(?:really|also|just|still|always|never|usually|often|only|absolutely|actually|currently|"
    r"finally|recently|already|mostly|totally|definitely|generally|normally|quite|so|very|much|"
    r"pretty|now|rarely|sometimes|truly|even|no longer|kind of|a bit) )*"
)
KIN = (
    r"(?:(?:step|grand|half-?)?(?:sister|brother|mother|father|son|daughter|parent|child)|mum|mom|"
    r"dad|wife|husband|partner|fianc[eé]e?|[bg]\w{2,3}friend|grand[mp]a|granny|aunt|uncle|cousin|"
    r"niece|nephew|kid|children|baby|twin|friend|boss|manager|neighbou?r|flatmate|roommate|"
    r"colleague|teacher|doctor|dog|cat|puppy|kitten|pet|horse|rabbit|parrot)s?"
)
STATE_VERBS = (
    "live|work|study|teach|speak|own|drive|ride|play|use|run|keep|collect|volunteer|commute|rent|"
    "manage|wear|eat|drink|smoke|take|suffer|coach|support|practi[sc]e|write|sing|cycle|deploy|"
    "have|love|like|hate|enjoy|prefer"
)
_PARTS = {
    "ADV": ADVERBS,
    "KIN": KIN,
    "STATE": STATE_VERBS,
    "I": rf"(?:I|we|my \w+ and I) {ADVERBS}",
    "AM": rf"(?:I'm|I am|we're|we are) {ADVERBS}",
    "NOT": rf"(?:(?:do|don't|do not) {ADVERBS})?",
    "BEEN": rf"(?:(?:I|we)(?:'ve| have) {ADVERBS})?been ",
    # An object that means something outside this conversation.
    "THING": r"(?!(?:it|its|it's|that|this|these|those|them|him|her|you|your|how|what|when|the "
    r"(?:way|idea|sound|fact|one|same)|one|both|too|either|so|there|here|as well|a lot$|"
    r"(?:for|with|on|in|to|of|\w+ing) (?:it|that|this|you|them)|"
    r"to (?:think|know|hear|say|see|ask))\b)\S",
    "STYLE": r"(?:(?:answers?|repl(?:y|ies)|responses?|explanations?|messages?|bullet points|"
    r"paragraphs|emojis?|jargon|small talk|sarcas\w+|(?:in)?formal\w*|blunt\w*|direct|brief\w*|"
    r"concise|verbose|wordy|apolog\w+|sugar-?coat\w*|lectur\w+|patroni[sz]\w+|nicknames?|swear\w*|"
    r"step by step|plain (?:english|words|language)|metric|imperial|tone|interrupt\w*|"
    r"to the point|waffl\w+|pep talks?|the facts|(?:spoken|talked) (?:down )?to)\b)",
}


def _rule(*forms: str) -> regex.Pattern[str]:
    source = regex.sub(r"<([A-Z]+)>", lambda found: f"(?:{_PARTS[found[1]]})", "|".join(forms))
    return regex.compile(source, regex.IGNORECASE)


_UNREAL = _rule(
    r"^(?:if|unless|maybe|perhaps|forget|I wish|I (?:might|may|could|would(?! rather| prefer)))\b",
    r"\bif (?:I|we|my) (?:had|were|was|could|ever)\b|^my [\w ]{1,30} (?:would|might)\b",
)
_REQUESTS = _rule(
    r"^(?:please |just |you can |you may |don't |do not |never |stop )*call(?:ing)? me "
    r"(?!back|later|when|if|at|tomorrow|crazy|old-fashioned|an? )\S",
    r"^(?:when(?:ever)?|if) I(?:'m| am| get| feel| seem| sound| ask| say| make)\b[^,]*,? "
    r"(?:please |just )*(?:don't|do not|give|tell|be|let|keep|stay|remind|ask|correct|skip|listen|"
    r"get|stick|slow|speak|talk|I (?:need|want|prefer|like))\b",
    r"^(?:from now on|in (?:the )?future|going forward),? (?!I\b|we\b|my\b)",
    r"^(?:please )?(?:always|never) (?:give|use|answer|reply|call|tell|ask|say|mention|speak|talk|"
    r"write|show|explain|bring up|address|include|start|end)\b",
    r"^(?:please |just |try to )*(?:keep|be|don't|do not|stop|quit|no need|no more|skip|avoid|use|"
    r"stick to|cut|drop|get)\b.*\b<STYLE>",
    r"^(?:please |just )*(?:keep (?:it|things) (?:short|simple|casual|light)|(?:talk|speak) to me "
    r"(?!about)|be \w+ with me|(?:answer|reply|respond|speak)(?: to me)? (?:only )?in \w+$|"
    r"(?:speak|talk) (?:more \w+|slowly|plainly)|address me|refer to me|don't (?:ever )?"
    r"(?:mention|bring up) <THING>)",
)
_MANNERS = _rule(
    r"^<I><NOT>(?:like|love|hate|prefer|want|need|appreciate|dislike|can't stand)\b"
    r"(?: it (?:when|if) (?:you|people)\b| (?:being|to be) (?:called|told)\b| (?!an? |the |your |"
    r"that |this )(?:\w+,? ){0,4}<STYLE>)",
    r"^I(?:'d| would) (?:rather|prefer) (?:that |it if )?you\b|^my pronouns\b|^I go by\b",
)
_EVENTS = _rule(
    r"^(?:my |our )?(?:\w+ )?<KIN>(?: \w+)? (?:has |is |was )?<ADV>(?:died|passed away|dying|"
    r"diagnosed|left me|in (?:the )?hospital|put down|born (?:today|yesterday|last|this))\b",
    r"^(?:I|we)(?:'ve| have|'m| am|'re| are| was| were)? <ADV>(?:lost (?:my|our) (?:job|home|house|"
    r"<KIN>)|(?:got |been |getting )?(?:fired|sacked|laid off|made redundant|promoted|engaged|"
    r"divorced|dumped|evicted|diagnosed)|(?:got|getting) married|got (?:the|a|an) (?:new )?(?:job|"
    r"promotion|offer|scholarship)|got (?:accepted|into)|(?:passed|failed) (?:my|the) (?:\w+ )?"
    r"(?:test|exams?|viva)|graduated|broke up|split up|quit my job|had a baby|"
    r"(?:found out (?:I'm|we're) )?(?:pregnant|expecting a))\b",
)
_FEELINGS = _rule(
    r"^(?:<AM>|<BEEN>|<I>feel )(?:feeling )?<ADV>(?:scared|terrified|worried|anxious|"
    r"nervous|lonely|"
    r"depressed|heartbroken|devastated|furious|angry|upset|ashamed|proud|thrilled|excited|stressed|"
    r"overwhelmed|grieving|miserable|sad|happy) (?:about|since|because|over|after|that (?=my|I))"
    r" ?<THING>",
    r"^<I>miss my \w|^you(?:'ve| have)? <ADV>(?:hurt|upset|offended|saved|let|lied to) (?:me|my)\b",
    r"^<AM>proud of my|^<BEEN><ADV>(?:feeling <ADV>\w+|depressed|struggling)",
)
_TASKS = _rule(
    r"^(?:<AM>|<BEEN>)(?:trying to (?!think|remember|say|understand|be\b)|working on |building |"
    r"writing |planning |preparing |migrating |debugging |fixing |repairing |restoring |"
    r"renovating |training for |applying (?:for|to) |saving (?:up )?for |setting up |stuck on |"
    r"designing |developing |organi[sz]ing |porting |upgrading )<THING>",
    r"^<I>(?:need|have|'ve got) to (?:finish|fix|submit|renew|book|write|send|prepare|repair|"
    r"deliver|ship|file|pay|replace|migrate|deploy|buy|build|finali[sz]e) <THING>",
    r"^(?:I|we)(?:'ve| have)? <ADV>(?:fixed|solved|repaired|resolved|finished|completed|shipped|"
    r"submitted|managed to|gave up on) (?:<THING>|it by )",
    r"^<I>tried \w+ing .+\b(?:but|and) .*\b(?:work|help|fail|fix|luck)",
    r"^\w+ing .+ (?:fixed|solved|cured) \w|^(?:it )?turn(?:s|ed) out (?:that )?(?:the|my|it was) ",
    r"^the (?:fix|solution|cause|culprit|problem) was <THING>|^I need help (?:with|\w+ing) <THING>",
)
_TASTES = _rule(
    r"^<I><NOT>(?:like|love|enjoy|adore|prefer|hate|dislike|detest|loathe|can't stand|cannot stand|"
    r"can't bear|care for) <THING>",
    r"^(?:<AM>)?(?:not )?<ADV>(?:an? (?:\w+ )?fan of|much of a fan of) <THING>",
    r"^<AM>(?:not )?<ADV>(?:into|fond of|keen on|obsessed with|passionate about|interested in|"
    r"(?:terrified|scared|afraid) of) <THING>",
    r"^I(?:'d| would) (?:rather|prefer) (?!not$)<THING>|"
    r"^my (?:least )?fav(?:ou?rite|e)? \w.* (?:is|are) ",
    r"^<THING>.* (?:is|are) <ADV>my (?:least |all-time )?favou?rite\b"
    r"(?<!^(?:that|this|it|he|she)\b.*)",
    r"^I (?:always|never|usually) "
    r"(?:take|have|eat|drink|order|wear|buy|use|go|get up|read) <THING>",
)
_FACTS = _rule(
    r"^(?:my|our) (?!(?:\w+ )?(?:bad|point|guess|question|god|gosh|goodness|pleasure|apologies|"
    r"mistake|turn|thoughts?|opinion|understanding|answer|mind|day|fault|dear|oh|word|last "
    r"message|favou?rite)\b)(?:[\w'-]+ ){0,4}?(?:[\w-]+'s (?:called|named|an?|\d+)|is|are|was|were|"
    r"has|have|had|isn't|can't|doesn't|will|\w+[^s']s|\w+ed|got|went) (?!(?:fine|good|ok|okay)$)\S",
    r"^(?:my|the) name'?s \w|"
    r"^(?-i:\p{Lu})\w+ is my (?:\w+ )?<KIN>\b(?<!^(?:that|this|it|he|she)\b.*)",
    r"^(?:<AM>|<BEEN>)(?:not )?(?:an?|the new) (?!(?:bit|little|lot|tad|while|long|"
    r"\w+ (?:day|week)|"
    r"pleasure|mess|(?:big |huge )?fan)\b)\w",
    r"^<AM>(?:\w+ly )?(?:not )?(?:allergic|\w+[ -]intolerant|vegan|vegetarian|pescatarian|diabetic|"
    r"coeliac|celiac|asthmatic|autistic|dyslexic|epileptic|deaf|blind|colou?r-?blind|disabled|"
    r"(?:left|right)-handed|married|single|divorced|widowed|retired|unemployed|sober|teetotal|gay|"
    r"trans|muslim|jewish|christian|hindu|buddhist|(?:originally )?from|based in|"
    r"\d\d?(?: years|$|,)"
    r"|turning \d|called|named|on (?:\w+ )?medication|(?:studying|learning|living|moving|working "
    r"(?:as|at|for|in)|starting) <THING>)",
    r"^(?:I'm|I am) (?-i:\p{Lu}\p{Ll}+)(?: (?-i:\p{Lu}\p{Ll}+))?(?:$|,)"
    r"(?<!(?:fine|good|back|sorry),?)",
    r"^<BEEN>(?:learning|studying|living|working|teaching|playing|married|sober|vegan) <THING>",
    r"^(?:<I><NOT>(?:have|own)(?: got)?|(?:I|we)'ve got) (?!(?:\w+ ){0,3}(?:idea|clue|question|"
    r"feeling|doubt|point|thought|problem|time|look|guess|go)s?\b)(?:an?|two|three|four|five|six|"
    r"one \w+|\d+|no|any \w+s|some|asthma|diabetes|adhd|epilepsy|arthritis|anxiety|migraines|"
    r"<KIN>|(?:\w+ )?allergies)\b",
    r"^<I><NOT>(?!have|take|love|like|hate|enjoy|prefer|keep \w+ing)<STATE> <THING>",
    r"^<I>(?:grew up|was born|was raised|come from|moved (?:to|house)|used to (?:live|work|be an?)|"
    r"(?:studied|worked|lived) (?!it)|(?:bought|adopted) an?|take \w+ (?:for|every|daily)|"
    r"go to (?:\w+ )?(?:school|college|university|church)|start (?:a|my) new)",
    r"^I (?:can't|cannot) (?:swim|drive|eat|drink|have|walk|read|ride|cook)\b"
    r"(?! (?:it|that|this|you))",
    r"^<I><NOT>take \d[\d.]* ?(?:mg|mcg|ml|units)\b",
    r"^I(?: don't| do not| never) (?:drink|smoke|drive)$|^I \w.* for a living\b",
    r"^(?:my|our) (?:\w+ )?<KIN>(?<!friend) \w+ \w|^(?:one of my|the name of my) \w.* is \w",
    r"^(?:I|we)(?:'ve| have) (?:never )?(?:been to|lived in|visited) <THING>",
    r"^<I>(?:named|broke|sold|left|put|parked|hid|lost|met|started|changed|booked) (?:my|our) "
    r"(?!mind|train of)\w|^<I>(?:hope|plan|want) to (?:become|be an?|move|study|retire)\b",
)
_PLAIN_CLAIM = _rule(r"^(?:the|our) (?:\w+ ){1,4}(?:is|are|was|were|\w+s) \S")
_CONTRAST = _rule(r", not \w|\b(?:no longer|any ?more)\b")
_VITAL = _rule(r"allerg|diabet|epilep|asthma|medication|wheelchair|intoleran|c[oe]+liac|アレルギー")
_CLOSE = _rule(r"\b(?:<KIN>|name|birthday|live|work)\b")

# In other languages, only a few set phrases are known.
_ABROAD: dict[Kind, regex.Pattern[str]] = {
    "communication": _rule(
        r"(?:と|って)呼(?:んで|ばないで)|敬語(?:は|を|で)|タメ口で|"
        r"(?:短く|簡潔に|優しく)(?:答え|話し)て",
        r"^(?:llámame|appelle-moi|nenn mich|chiamami|me chame de|зови меня) |^请?叫我",
    ),
    "preference": _rule(
        r"(?<!それ|これ|あなた|君)[がは]大?(?:好き|嫌い|苦手)|好きな.{1,10}は.",
        r"^(?:(?:no )?me (?:gustan?|encantan?)|j'aime|j'adore|je déteste|je préfère|"
        r"ich (?:mag|liebe|"
        r"hasse)|mi piace|eu (?:gosto|adoro|odeio)|я (?:люблю|ненавижу)) \w{2,}.{4}|^我很?不?喜欢.",
    ),
    "fact": _rule(
        r"^(?:私|僕|俺|わたし|うち)の.{1,12}は.|アレルギー|に住んで|で働いて|"
        r"と(?:申し|いい|言い)ます$",
        r"^(?:[妹姉兄弟母父妻夫娘犬猫]|息子)(?:の名前)?は.|^(?:名前|誕生日|趣味|仕事)は.|"
        r"覚えて(?:おいて|て|ね|$)|忘れないで",
        r"^(?:recuerda que|me llamo|vivo en|soy alérgic|mi \w+ se llama|"
        r"souviens-toi que|n'oublie pas|"
        r"je m'appelle|j'habite|je suis allergique|m(?:a|on) \w+ s'appelle|merk dir|ich heiße|"
        r"ich wohne|ich bin allergisch|meine? \w+ heißt|ricorda che|mi chiamo|lembre-se|meu nome é|"
        r"запомни|меня зовут|я живу|请?记住|我叫|我住在|我的.{1,6}[是叫]|我对.{1,8}过敏|"
        r"제 이름은)|기억해",
    ),
}


def kind_of(statement: Statement) -> tuple[Kind, int] | None:
    """For English. With its significance."""
    text = unquoted(statement.text)
    if is_request(text):
        return "communication", 7
    if statement.is_request or (_UNREAL.search(text) and not statement.to_keep):
        return None
    if _MANNERS.search(text):
        return "communication", 7
    if _EVENTS.search(text):
        return "moment", 9
    if _FEELINGS.search(text):
        return "moment", 5 + round(3 * abs(feeling_of(text).valence))
    if _TASKS.search(text):
        return "task", 5
    kind: Kind | None = "preference" if _TASTES.search(text) else None
    kind = kind or ("fact" if statement.to_keep or _FACTS.search(text) else None)
    contrasts = bool(_CONTRAST.search(text))
    if (kind and contrasts) or (statement.corrects and contrasts and _PLAIN_CLAIM.search(text)):
        return "correction", max(7, significance_of(text))
    if kind is None:
        return None
    least = 8 if statement.to_keep else 7 if statement.corrects else 0
    return kind, max(least, significance_of(text) - (kind == "preference"))


def kind_abroad(statement: Statement) -> tuple[Kind, int] | None:
    text = unquoted(statement.text)
    kind = next((kind for kind, rule in _ABROAD.items() if rule.search(text)), None)
    return (kind, significance_of(text)) if kind else None


def is_request(text: str) -> bool:
    """An order, as against a statement of what the user likes."""
    return bool(_REQUESTS.search(text))


def is_vital(text: str) -> bool:
    return bool(_VITAL.search(text))


def significance_of(text: str) -> int:
    return 9 if is_vital(text) else 6 if _CLOSE.search(text) else 5
