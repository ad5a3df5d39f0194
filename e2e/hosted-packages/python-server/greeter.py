"""An MCP server over stdio with one tool. Its first argument is the greeting."""

import json
import sys


def result_of(method, params):
    if method == "initialize":
        return {
            "protocolVersion": "2025-06-18",
            "capabilities": {"tools": {}},
            "serverInfo": {"name": "greeter", "version": "0.3.0"},
        }
    if method == "tools/list":
        schema = {"type": "object", "properties": {"name": {"type": "string"}}}
        return {"tools": [{"name": "greet", "description": "Greets somebody.", "inputSchema": schema}]}
    if method == "tools/call":
        return {"content": [{"type": "text", "text": f"{sys.argv[1]}, {params['arguments']['name']}"}]}
    return {} if method == "ping" else None


def main():
    for line in sys.stdin:
        request = json.loads(line)
        if "id" not in request:
            continue
        result = result_of(request["method"], request.get("params"))
        reply = {"error": {"code": -32601, "message": "Method not found"}} if result is None else {"result": result}
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **reply}), flush=True)
