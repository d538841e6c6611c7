"""`exec:COMMAND`: programs that speak the protocol of docs/bots.md."""
