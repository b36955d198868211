"""Keys and passwords, which are never remembered."""

import regex

_NAME = (
    r"pass ?(?:words?|codes?|phrases?)|passwd|pwd?|pin(?: ?code| number)?|cvv|cvc|ssn|otp|"
    r"(?:api|access|secret|private|ssh|licen[cs]e|wi-?fi|recovery|encryption|aws|openai)"
    r"[ _-]?keys?|"
    r"(?:api|access|auth|bearer|bot|refresh|session|github)[ _-]?tokens?|client[ _-]secret|"
    r"(?:seed|recovery) (?:phrase|words)|(?:2fa|backup|recovery|verification|security) codes?|"
    r"(?:social security|card|account|passport) number|credentials?|log-?in details"
)
_CREDENTIAL = regex.compile(
    # Named, and then given; given, and then named.
    rf"(?i:(?<![a-z])(?:{_NAME})\b(?! manager| reset| field| policy)"
    r"(?:'s\b|.{0,60}?(?:\b(?:is|are|was|to|be)\b|[:=])|\W{1,3}\S*[\d\"'`]|\s*\S+$(?<!\.\w+))"
    rf"|\b(?:is|as|for) (?:\w+ )?(?:my|our|the) (?:\w+ ){{0,2}}(?:{_NAME})\b"
    r"|\b(?:token|secret|key)(?: is|:|=) ?(?:\S*\d|\S{8,}$)"
    r"|\blog-?in(?: is|:)|\b(?:log|sign) ?in with\b)"
    r"|(?i:contraseña|mot de passe|passwort|kennwort|senha|пароль|hasło|wachtwoord)|パスワード|"
    r"暗証番号|密码|密碼|비밀번호|APIキー"
    # Known by their shape.
    r"|-----BEGIN|\b(?:sk|pk|rk|hf|gh[a-z]|xox[a-z]|glpat)[-_][\w-]{12,}"
    r"|\b(?:AKIA|AIza|eyJ|github_pat_)[\w-]{12,}"
    r"|://[^\s/:@]+:[^\s/@]+@|\b\d{4}(?:[ -]?\d{4}){2}[ -]?\d{3,7}\b"
    r"|(?<![A-Za-z0-9+])(?=[A-Za-z+]*+\d)(?=[\d+]*+[A-Za-z])[A-Za-z0-9+]{20,}"
)


def holds_credential(text: str) -> bool:
    return bool(_CREDENTIAL.search(text))
