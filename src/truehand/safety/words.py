"""Names of controls that send, delete, discard, buy, pay or transfer."""

import re
from typing import Literal

from truehand.names import plain

Risk = Literal["commits", "destroys"]

_SPACED: dict[Risk, str] = {
    "commits": (
        "send|resend|publish|post|tweet|buy|purchase|pay|checkout|check out|donate|transfer|withdraw|order now"
        "|(?:place|submit|confirm|complete|make) (?:your |my |the |a )?(?:order|payment|booking|bid)"
        "|senden|absenden|versenden|abschicken|veröffentlichen|kaufen|bestellen|bezahlen|zahlen|überweisen"
        "|enviar|envía|publicar|comprar|pagar|transferir|(?:realizar|confirmar|tramitar) (?:el )?(?:pedido|pago)"
        "|envoyer|envoyez|publier|acheter|achetez|payer|payez|commander|transférer|virer"
        "|(?:passer|valider|confirmer|effectuer) (?:la |le |ma |un )?(?:commande|paiement|virement)"
        "|invia|acquista|paga|отправить|купить|оплатить|перевести"
    ),
    "destroys": (
        "delete|remove|erase|discard|destroy|wipe|purge|shred|uninstall|format (?:disk|drive|partition)"
        "|(?:move to|empty)(?: the)? (?:trash|bin|recycle bin|wastebasket|rubbish bin)"
        "|don't save|do not save|without saving"
        "|löschen|entfernen|verwerfen|papierkorb leeren|in den papierkorb|nicht speichern|ohne (?:zu )?speichern"
        "|eliminar|borrar|suprimir|descartar|vaciar (?:la )?papelera|a la papelera|no guardar|sin guardar"
        "|supprimer|supprimez|effacer|abandonner|vider la corbeille|à la corbeille|ne pas enregistrer|sans enregistrer"
        "|elimina|excluir|удалить"
    ),
}
_UNSPACED: dict[Risk, str] = {
    "commits": "发送|發送|傳送|发布|购买|購買|支付|付款|转账|轉帳|汇款|下单|提交订单"
    "|送信|投稿|購入|支払|注文を確定|注文する|送金|振込|振り込|보내기|구매|결제|송금",
    "destroys": "删除|刪除|移除|丢弃|放弃|捨棄|不保存|清空回收站|削除|消去|破棄|保存しない|ゴミ箱に|ゴミ箱を空|삭제",
}
_ANY_SPACED, _ANY_UNSPACED = ("|".join(verbs.values()).casefold() for verbs in (_SPACED, _UNSPACED))
_CLAUSE_BREAK = r"[,;.!?&+()，、；]|\s[-/|]\s|\b(?:and|then|or|but|und|y|et|и)\b"
# Each of these clears only the words that it matches, never the rest of the name.
_HARMLESS = re.compile(
    # Refusals, questions, and commands that only arrange or format.
    rf"\b(?:don't|do not|never|nicht|ne pas|cancel(?: the| this| my)?|^no) (?:{_ANY_SPACED})\b"
    rf"|^undo\b(?:(?!{_CLAUSE_BREAK}).)*|^(?:how|why|what|about)\b[^,;.!?]*"
    r"|\bsend (?:to )?(?:back|backward|front|forward)$"
    r"|\b(?:remove|delete) (?:formatting|filters?|highlight(?:ing)?|indent|trailing spaces)$"
    r"|\b(?:purchase|transfer|post|pay) (?:history|details|settings|code|office|slips?|speed|rate)\b"
    r"|\b(?:blog|next|previous|new|view|edit|read) post\b"
    rf"|(?:取消|撤销|不要?|已)(?:{_ANY_UNSPACED})|(?:{_ANY_UNSPACED})い?(?:済み|履歴|方法|しない|せず)"
    # In Chinese the object follows the verb: 购买记录 is a record of purchases, but 删除记录 deletes a record.
    rf"|(?:{_UNSPACED['commits']})(?:记录|历史|方式|者|トレイ)"
)
_AGREES = re.compile(
    r"(?:yes|ja|sí|oui|да)\b.*|ok|okay|(?:replace|overwrite)(?: all)?|confirm|continue|proceed|ersetzen|überschreiben"
    r"|aceptar|reemplazar|confirmer|remplacer|заменить|是|确定|确认|替换|はい|置き換える?"
)
_OVERWRITES = re.compile(
    r"already exists|overwrit|existiert (?:bereits|schon)|bereits vorhanden|ya existe|existe déjà|уже существует"
    r"|已经?存在|(?:既|すで)に存在"
)
_BINS = re.compile(r"trash(?: can)?|recycle bin|wastebasket|papierkorb|papelera|corbeille|回收站|ゴミ箱")
_PATTERNS = {
    risk: re.compile(rf"(?<![\w./-])(?:{_SPACED[risk].casefold()})(?![\w/-]|\.\w)|{_UNSPACED[risk]}")
    for risk in _SPACED
}
_LEADING = re.compile(r"^\W*(?:(?:permanently|really|now|also|yes)\W+)*")
_LONGEST_COMMAND = 10  # Words.
_LONGEST_LABEL = 4
_SENTENCE_FACTOR = 2
"""In a name up to this many times longer, a verb counts only where it begins a clause. Anything longer is prose."""


def risk_of_command(name: str) -> Risk | None:
    """For the name of a button or menu item."""
    return _risk(plain(name), _LONGEST_COMMAND, anywhere=True)


def risk_of_label(name: str) -> Risk | None:
    """For text that may not be a control: a clause must begin with the verb, or a short text end with it."""
    return _risk(plain(name), _LONGEST_LABEL, anywhere=False)


def risk_of_question(text: str) -> Risk | None:
    """For what a dialog asks."""
    if _OVERWRITES.search(plain(text)):
        return "destroys"
    return next((risk for risk, pattern in _PATTERNS.items() if pattern.search(plain(text))), None)


def agrees(name: str) -> bool:
    return _AGREES.fullmatch(plain(name)) is not None


def is_bin(name: str) -> bool:
    return _BINS.fullmatch(plain(name)) is not None


def _risk(name: str, most_words: int, *, anywhere: bool) -> Risk | None:
    ideographs = len(re.findall(r"[\u3040-\u9fff]", name))
    length = len(re.findall(r"\w+", name)) + ideographs // 3
    if length > most_words * _SENTENCE_FACTOR:
        return None
    name = re.sub(r"^\W+|\W+$", "", _HARMLESS.sub(" _ ", name))
    starts = {0, *(found.end() for found in re.finditer(_CLAUSE_BREAK, name))}
    starts |= {start + len(lead[0]) for start in starts if (lead := _LEADING.match(name[start:]))}
    for risk, pattern in _PATTERNS.items():
        for hit in pattern.finditer(name):
            if hit.start() in starts or (length <= most_words and (anywhere or ideographs or hit.end() == len(name))):
                return risk
    return None
