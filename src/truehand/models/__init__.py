"""Chat models, whoever serves them. No vendor's SDK is imported until a request is made."""

from truehand.models.chat import Answer, Chat, Token, diagnose, find_chat

__all__ = ["Answer", "Chat", "Token", "diagnose", "find_chat"]
