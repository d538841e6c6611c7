"""`exec:COMMAND`: programs that speak the protocol of docs/bot-protocol.md."""
