"""HTTP, WebSocket, limits for each address, and the link between nodes. It imports no feature.

A TCP connection is served by one object at a time, whose class is the connection's state:

| State            | On                                         | Becomes             |
|------------------|--------------------------------------------|---------------------|
| `TlsHandshake`   | its end                                    | `HttpConnection`    |
| `HttpConnection` | a `Response`, with keep-alive              | itself              |
|                  | any other `Response`                       | `ClosingConnection` |
|                  | `Accept`                                   | `Socket`            |
|                  | `Forward`                                  | `Relay`             |
|                  | `Forward` to a fellow worker               | that worker's       |
| `Socket`         | `close`, the peer's close, or a bad frame  | `ClosingConnection` |
| `Relay`          | the other node hanging up                  | `ClosingConnection` |

Any of them may be lost, or aborted at its deadline. `Connections` holds the current object of each.
"""
