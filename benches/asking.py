"""`eval` against what a loopback server's latency and the concurrency allow."""

import asyncio
import json
import math
import threading

from common import DATA, against, scratch

LATENCY = 1.0
BODY = json.dumps(
    {
        "model": "bench",
        "choices": [{"finish_reason": "stop", "message": {"content": '{"answer": "B"} ' + "tekst " * 200}}],
        "usage": {"prompt_tokens": 400, "completion_tokens": 400},
    }
).encode()


async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    try:
        while True:
            head = (await reader.readuntil(b"\r\n\r\n")).lower()
            await reader.readexactly(int(head.split(b"content-length: ")[1].split(b"\r")[0]))
            await asyncio.sleep(LATENCY)
            writer.write(b"HTTP/1.1 200 OK\r\ncontent-length: %d\r\n\r\n%s" % (len(BODY), BODY))
    except asyncio.IncompleteReadError:
        writer.close()


def start_server() -> str:
    loop = asyncio.new_event_loop()
    server = loop.run_until_complete(asyncio.start_server(answer, "127.0.0.1", 0, backlog=1024))
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"


with scratch() as workspace:
    workspace.run("add", DATA / "sources")
    workspace.run("build")
    url = start_server()
    for task, concurrency, repeat in (("exams", 32, 1), ("exams", 256, 4), ("rulings", 256, 10)):
        flags = f"--task {task} --concurrency {concurrency} --repeat {repeat} --run {concurrency} --base-url {url}"
        run = workspace.run("eval", "--model", "vllm/bench", "--json", *flags.split())
        requests = json.loads(run.stdout)["new"]["complete"]
        name = f"{requests} requests on {task}, {concurrency} in flight"
        against(f"{name}: time over the least possible", run.seconds / math.ceil(requests / concurrency) / LATENCY, 1.1)
        against(f"{name}: MiB", run.mebibytes, 190)
