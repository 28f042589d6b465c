//! A scripted HTTP server on loopback.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use serde_json::Value;
use sha2::{Digest, Sha256};

#[derive(Clone)]
pub enum Reply {
    Whole {
        status: u16,
        headers: Vec<(&'static str, String)>,
        body: Vec<u8>,
    },
    /// Closes the connection without a word.
    Drop,
    /// Says nothing until the client goes away.
    Stall,
}

impl Reply {
    pub fn ok(body: impl Into<Vec<u8>>) -> Self {
        Self::Whole { status: 200, headers: Vec::new(), body: body.into() }
    }

    pub fn status(status: u16) -> Self {
        Self::Whole { status, headers: Vec::new(), body: Vec::new() }
    }

    pub fn json(status: u16, body: &Value) -> Self {
        Self::Whole { status, headers: Vec::new(), body: body.to_string().into() }
    }

    /// With an ETag, which the server honours.
    pub fn file(body: Vec<u8>) -> Self {
        let etag = format!("\"{:x?}\"", &Sha256::digest(&body)[..6]);
        Self::ok(body).with("etag", &etag)
    }

    pub fn firewall() -> Self {
        Self::ok("<html><head><title>Request Rejected</title></head></html>")
    }

    pub fn with(mut self, name: &'static str, value: &str) -> Self {
        if let Self::Whole { headers, .. } = &mut self {
            headers.push((name, value.to_owned()));
        }
        self
    }
}

#[derive(Clone)]
pub struct Request {
    /// The path and query.
    pub target: String,
    pub headers: HashMap<String, String>,
    pub body: String,
    pub at: Instant,
    /// What it was answered with; 0 for no answer.
    pub status: u16,
}

impl Request {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap()
    }
}

type Handler = Box<dyn Fn(&HashMap<String, String>) -> Reply + Send>;
type Answerer = Arc<dyn Fn(&Request) -> Reply + Send + Sync>;

#[derive(Default)]
struct State {
    /// By target. The last reply is repeated.
    scripts: HashMap<String, Vec<Reply>>,
    /// By path, given the query.
    handlers: HashMap<String, Handler>,
    /// For the other targets that start so. It may take its time.
    answerer: Option<(String, Answerer)>,
    log: Vec<Request>,
}

pub struct Server {
    pub url: String,
    state: Arc<Mutex<State>>,
}

impl Server {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self { url: format!("http://{}", listener.local_addr().unwrap()), state: Arc::default() };
        let state = Arc::clone(&server.state);
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let state = Arc::clone(&state);
                std::thread::spawn(move || answer(stream, &state));
            }
        });
        server
    }

    pub fn serve(&self, target: &str, reply: Reply) {
        self.script(target, &[reply]);
    }

    pub fn script(&self, target: &str, replies: &[Reply]) {
        self.state.lock().unwrap().scripts.insert(target.to_owned(), replies.to_vec());
    }

    pub fn handle(&self, path: &str, handler: impl Fn(&HashMap<String, String>) -> Reply + Send + 'static) {
        self.state.lock().unwrap().handlers.insert(path.to_owned(), Box::new(handler));
    }

    pub fn answer(&self, prefix: &str, answerer: impl Fn(&Request) -> Reply + Send + Sync + 'static) {
        self.state.lock().unwrap().answerer = Some((prefix.to_owned(), Arc::new(answerer)));
    }

    /// The requests since the last call.
    pub fn requests(&self) -> Vec<Request> {
        std::mem::take(&mut self.state.lock().unwrap().log)
    }

    /// Of the requests since the last call, the targets that have `part` in them and were answered with 200.
    pub fn downloads(&self, part: &str) -> Vec<String> {
        self.requests()
            .into_iter()
            .filter(|it| it.status == 200 && it.target.contains(part))
            .map(|it| it.target)
            .collect()
    }

    pub fn wait_for(&self, target: &str) {
        self.wait_until(|log| log.iter().any(|request| request.target == target));
    }

    pub fn wait_for_count(&self, count: usize) {
        self.wait_until(|log| log.len() >= count);
    }

    fn wait_until(&self, is_there: impl Fn(&[Request]) -> bool) {
        while !is_there(&self.state.lock().unwrap().log) {
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
    }
}

fn answer(mut stream: TcpStream, state: &Mutex<State>) -> Option<()> {
    let mut reader = BufReader::new(stream.try_clone().ok()?);
    let mut lines = reader.by_ref().lines().map_while(Result::ok);
    let target = lines.next()?.split(' ').nth(1)?.to_owned();
    let header = |line: String| line.split_once(": ").map(|(name, value)| (name.to_lowercase(), value.to_owned()));
    let headers: HashMap<String, String> = lines.by_ref().map_while(header).collect();
    let (path, query) = target.split_once('?').unwrap_or((&target, ""));

    let mut body = String::new();
    let length = headers.get("content-length").map_or(0, |length| length.parse().unwrap());
    reader.by_ref().take(length).read_to_string(&mut body).ok()?;
    let request = Request { target: target.clone(), headers: headers.clone(), body, at: Instant::now(), status: 0 };
    let answerer = {
        let state = state.lock().unwrap();
        state.answerer.clone().filter(|(prefix, _)| target.starts_with(prefix) && !state.scripts.contains_key(&target))
    };
    let answered = answerer.map(|(_, answerer)| answerer(&request));

    let mut state = state.lock().unwrap();
    let reply = match state.scripts.get_mut(&target) {
        Some(script) if script.len() > 1 => script.remove(0),
        Some(script) => script[0].clone(),
        None => state.handlers.get(path).map_or(answered.unwrap_or(Reply::status(404)), |handler| {
            handler(&url::form_urlencoded::parse(query.as_bytes()).into_owned().collect())
        }),
    };
    let reply = match &reply {
        Reply::Whole { headers: own, .. }
            if own.iter().any(|(name, value)| *name == "etag" && Some(value) == headers.get("if-none-match")) =>
        {
            Reply::status(304)
        }
        _ => reply,
    };
    let status = if let Reply::Whole { status, .. } = reply { status } else { 0 };
    state.log.push(Request { status, ..request });
    drop(state);
    match reply {
        Reply::Whole { status, headers, body } => {
            let headers: String = headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
            write!(
                stream,
                "HTTP/1.1 {status} X\r\n{headers}content-length: {}\r\nconnection: close\r\n\r\n",
                body.len()
            )
            .ok()?;
            stream.write_all(&body).ok()
        }
        Reply::Drop => None,
        Reply::Stall => reader.lines().next().map(drop),
    }
}
