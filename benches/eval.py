#!/usr/bin/env python3
"""Times `eval` against what a loopback server's latency and the concurrency allow, and measures its memory."""

import asyncio
import json
import math
import os
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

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


def measure(aplikant: list[str], url: str, task: str, concurrency: int, repeat: int) -> None:
    flags = f"--task {task} --concurrency {concurrency} --repeat {repeat} --run {concurrency} --base-url {url}"
    start = time.monotonic()
    command = [*aplikant, "eval", "--model", "vllm/bench", "--json", *flags.split()]
    run = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    _, _, usage = os.wait4(run.pid, 0)
    seconds = time.monotonic() - start
    requests = json.loads(run.communicate()[0])["new"]["complete"]
    least = math.ceil(requests / concurrency) * LATENCY
    print(
        f"eval, {requests} requests on {task}, {concurrency} in flight: "
        f"{seconds:.1f} s, {seconds / least:.3f} of the least possible, {usage.ru_maxrss // 1024} MiB"
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as workspace:
        aplikant = [sys.argv[1], "-C", workspace]
        for command in (["add", str(Path(os.environ["APLIKANT_TESTDATA"]) / "sources")], ["build"]):
            subprocess.run([*aplikant, *command], check=True, stderr=subprocess.DEVNULL)
        url = start_server()
        for task, concurrency, repeat in (("exams", 32, 1), ("exams", 256, 4), ("rulings", 256, 10)):
            measure(aplikant, url, task, concurrency, repeat)


if __name__ == "__main__":
    main()
