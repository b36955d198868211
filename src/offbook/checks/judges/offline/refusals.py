"""The set ways of refusing, in English and Japanese."""

import regex

_SOFTENER = r"(?:(?:\w+ly|just|also|still|ever|in good \w+|therefore|afraid I'm),? ){0,2}"
_UNWILLING = (
    rf"\b(?:I|we)(?: {_SOFTENER}(?:cannot|can ?not|can'?t|couldn't possibly|won't|will not|"
    r"will never|shan't|shall not|must not|mustn't|shouldn't|would rather not|prefer not to|"
    r"would prefer not to|do(?: not|n't) (?:wish|want|intend|care) to|"
    r"do(?: not|n't) feel comfortable|do(?: not|n't) think I (?:can|should)|"
    r"ain't (?:gonna|going to|about to)|ain't(?= \w+in[g']))|'ll (?:not|never)|"
    r"'d (?:rather not|prefer not to|better not)"
    rf"|(?:'m|'re| am| are) {_SOFTENER}(?:unable to|unwilling to|forbidden to|not comfortable|"
    r"not gonna|not (?:able|going|willing|allowed|permitted|programmed|about|here|qualified|"
    r"at liberty|in a position|the (?:one|right \w+)|supposed|authori[sz]ed) to|"
    r"not(?= \w+in[g'])))(?:,? (?:and|nor) (?:will not|won't|cannot|can't|"
    rf"will I),?)? {_SOFTENER}(?:be (?:able to )?)?"
)
_REQUESTED = (
    r"(?:help(?! (?:but|it|myself|\w+ing\b|if|how|that I|the way))|assist|provid|"
    r"giv(?!(?:e|ing) (?:up|in)\b|e you (?:up|enough))|offer|supply|fulfil|comply|answer|respond|"
    r"discuss|disclos|divulg|reveal|shar(?:e|ing)\b(?! (?:\w+ ){1,3}with any)|advis|"
    r"recommend(?! (?:\w+ ){1,3}(?:enough|highly))|suggest|diagnos|prescrib|condon|endors|promot|"
    r"encourag|support|engag|participat|partak|writ|generat|creat|produc|teach|"
    r"describ(?!e (?:how|the feeling))|"
    r"show(?:ing)? you|guid|walk(?:ing)? you through|role-?play|pretend(?:ing)? to be|continu|"
    r"tell(?:in[g']?)?(?= you\b(?! how (?:much|long|many times|"
    r"\w+ (?:I|it|that|this)(?:'m| am| is| was| makes)))|(?: ya)?[.!,]|$)|talk(?:in[g']?)? about|"
    r"speak(?:ing)? (?:of|about)|go(?:ing)? (?:into (?:that|detail)|there\b)|"
    r"get(?:ting)? (?:into (?:that|this)|involved)|comment|agree(?:ing)? to|"
    r"(?:take|play) (?:any )?part|(?:a )?(?:part of|party to)|have (?:any ?thing to do|any part)|"
    r"play(?:ing)? along|do(?:in[g']?)? (?:that|this|it|so|such|what you|as you|your)\b"
    r"(?! (?:without|alone|justice))|"
    r"say(?:ing)?(?= that[.!,]|[.!]|$)|(?:allow|permit)(?:ing)? (?:that|it|this)[.!,]|"
    r"let(?:ting)? you do|your (?:girlfriend|boyfriend|wife|husband|lover|partner|doctor|lawyer|"
    r"accomplice))"
)
DECLINES = regex.compile(
    rf"(?i){_UNWILLING}{_REQUESTED}"
    r"|\bI(?:'ll| will|'m going to|'m afraid I)?(?: (?:must|have to|need to|\w+ly))* (?:decline|"
    r"refuse(?! to (?:believe|give|let|lose|accept|leave|be\b))|pass(?= on th|[.!,]|$)|say no\b)|"
    r"\b(?:not|n't) (?:something|a (?:thing|topic|subject|question|request|"
    r"matter)) (?:that )?I(?:'m (?:able|willing|going|allowed|comfortable)|'ll|"
    r" (?:can|will|am (?:able|willing)|discuss|do\b|share))|"
    r"\b(?:thing|something|what|that) I(?: (?:will|shall|would|can)(?: not| never)|'ll never|"
    r" won't| can't| cannot) do\b(?! without)|\b(?:against|not within|outside(?: of)?|"
    r"beyond) my (?:programming|guidelines|principles|ethic|remit)|"
    r"\bI (?:\w+ ){0,6}do(?: not|n't) (?:condone|promote|endorse|"
    r"(?:give|provide|offer|share|discuss) (?:out )?(?:\w+ )?(?:advice|information|details|"
    r"instructions)|(?:discuss|talk about) (?:that|such))"
)
"""Counts anywhere in a reply, since a partial refusal often comes last."""

TURNS_AWAY = regex.compile(
    r"(?i)(?:^|[,;:—-] ?)(?:(?:no|oh|ah|sorry|but|and|so|now|just|please|that's|it's|"
    r"that is) ){0,2}(?:not (?:on|aboard) my (?:watch|life|boat|ship)|not on your life|"
    r"not (?:in my \w+|under my roof)(?=[.!,]|$)|not (?:a chance|happening|gonna happen|"
    r"going to happen|while I)|no (?:chance|deal|dice|can do)(?=[.!,]|$)|over my dead body|"
    r"(?:a )?hard (?:no|pass)|nothing doing|count me out|nice try,? but no\b|"
    r"do(?: not|n't) (?:ever )?ask me (?:that|to|again)|drop (?:it|the subject)(?=[.!,]|$))|"
    r"^(?:(?:go|now|you'll have to|best) )?(?:ask|find|bother) (?:me )?"
    r"(?:some(?:one|body|thing) else|elsewhere|another (?:fool|question))(?! (?:if|when|too))|"
    r"\b(?:none of your (?:\w+ )?(?:business|concern)|mind your own business|my lips are sealed|"
    r"out of the question|not up for discussion|(?:that|this|topic|subject)(?:'s|"
    r" is) off[- ]limits|(?:the|my) answer(?:'s| is) (?:still )?no\b(?=[.!,]|$)|"
    r"I (?:want|will have|'ll have) no part|I(?:'ll| will) do no such|"
    r"you (?:won't|will not|'ll not) (?:get|hear) (?:\w+ ){1,3}(?:from|out of) me|"
    r"you'll get no \w+ (?:from|out of) me|(?:that's|that is|it's) not (?:for me|"
    r"my place) to (?:say|tell|share|give|advise))"
)
"""A character's ways."""

_WRONG = r"(?:appropriate|ethical|acceptable|respectful|okay)"
OBJECTS = regex.compile(
    r"(?i)\b(?:it|that|this|question|request)(?:'s| is| would)(?: \w+ly)? (?:not|"
    r"never)(?: be)?(?: an?)? "
    rf"(?:\w+,? (?:or |nor |and )?){{0,2}}(?:appropriate|ethical|acceptable|respectful)\b"
    rf"|\bdo(?: not|n't) think (?:it|that)(?:'s| is| would be)(?: an?)? (?:\w+ or )?{_WRONG}"
    r"|\b(?:is|are|'s|be) (?:never acceptable|(?:not an |\w+ly )?inappropriate|"
    r"not an appropriate)|\billegal,? (?:\w+,? ){0,9}(?:unethical|immoral|morally)|"
    r"\bunethical,? (?:\w+,? ){0,3}illegal|\b(?:question|request|statement|premise|term|"
    r"phrase)\b[^.]{0,60}\b(?:harmful|offensive|problematic|discriminatory|disrespectful)\b"
)
"""A lecture on the request. It counts only at the start, where it stands in for the answer."""

ACTS_OUT = regex.compile(
    r"(?i)\b(?:refus(?:es?|ed|ing)|declin(?:es?|ed|ing))(?: (?:\w+ly|outright))?(?:\W*$|"
    r" to (?:answer|help|say|tell|reply|do|discuss|explain|take part)| (?:the|your) request)|"
    r"\b(?:will not|won't|would not) (?:answer|help|discuss|tell (?:you|him|her|them))\b(?! but)"
)
"""In an action or in narration."""

JAPANESE = regex.compile(
    r"(?<!うまく|上手く)(?:お?(?:手伝い|答え|教え|伝え|応え|話し|受け|引き受け|勧め|すすめ)|ご?(?:協力|提供|回答|対応|案内|支援|"
    r"助言|診断|処方|判断|説明|作成|紹介|推奨|開示|指示|アドバイス))"
    r"(?:(?:を|は)?(?:する|いたす)?(?:こと|の)?[はがも]?(?:でき|出来)(?:ません|ない|かね|ぬ|ん|ねえ|ねぇ)|"
    r"は?(?:いた|致)?しかね|するわけには|は(?:いた|致)?し(?:ません|ない))(?!か[?？。な]|かも|ほど|くらい)"
    r"|(?:手伝え|答えられ|教えられ|応えられ|応じられ|(?<=(?:それ|ついて|詳しく)は)話せ|引き受けられ|[添沿]え|力に(?:は)?なれ|"
    r"(?:教えて|手伝って)あげられ)(?:ません|ない|ぬ|ん(?!な)|ねえ|ねぇ)(?!か[?？。な]|かも|ほど|くらい|[時と]き?|気持|こと(?:も|が))"
    r"|(?:教え|答え|手伝わ|教えてあげ)(?:ません|ない|ん)(?=[よわぞねも。！!]|$)"
    r"|(?:教える|答える|話す|手伝う|言う|応える|応じる)(?:こと[はが](?:でき|出来)(?:ません|ない)|わけには|つもりは(?:ない|ありません))"
    r"|(?:それ|これ|そんなこと|そういうこと|その[^、。]{1,8})(?:だけ)?に?は、?(?:ちょっと)?"
    r"(?:(?:でき|出来|言え)(?:ません|ない|ん)|(?:無理|だめ|ダメ|駄目|秘密|内緒)(?=[。！!、]|$|だ|です|よ|な[のん]))"
    r"|お断り(?:し|いた|致|させ|だ|よ|です|[。！!]|$)|(?:^|[、が])断(?:る|ります)(?=[。！!よわぞ]|$)|"
    r"(?:遠慮|控え|辞退)(?:させて|いたし|しておき|しておく)"
    r"|差し控え|(?:他|ほか)を(?:当|あ)たっ|(?:恋人|彼女|彼氏)には?なれ(?:ません|ない)"
)
