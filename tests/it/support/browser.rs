//! Headless Chromium, through ChromeDriver's WebDriver protocol.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

use super::finish;

pub const TAB: &str = "\u{e004}";
pub const ENTER: &str = "\u{e007}";

pub struct Browser {
    driver: Child,
    runtime: tokio::runtime::Runtime,
    client: reqwest::Client,
    session: String,
}

impl Browser {
    pub fn start() -> Self {
        let driver = Command::new("chromedriver").arg("--port=0").stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut driver = driver.expect("install chromium and chromium-driver");
        let mut log = BufReader::new(driver.stdout.take().unwrap()).lines().map(Result::unwrap);
        let port = log
            .find_map(|line| Some(line.split_once("successfully on port ")?.1.trim_end_matches('.').to_owned()))
            .unwrap();
        std::thread::spawn(move || log.count());
        #[allow(deprecated, reason = "the client needs a provider even for plain HTTP")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let runtime = tokio::runtime::Runtime::new().unwrap();
        let client = reqwest::Client::builder().no_proxy().build().unwrap();
        let mut browser = Self { driver, runtime, client, session: format!("http://127.0.0.1:{port}/session") };

        let mut args =
            vec!["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"];
        args.extend(["--disable-component-update", "--disable-sync", "--disable-dev-shm-usage"]);
        // Chromium will not start as root with its sandbox.
        args.extend((finish(Command::new("id").arg("-u")).stdout.trim() == "0").then_some("--no-sandbox"));
        let logs = json!({"browser": "ALL", "performance": "ALL"});
        let session = browser.post(
            "",
            json!({"capabilities": {"alwaysMatch": {"goog:chromeOptions": {"args": args}, "goog:loggingPrefs": logs}}}),
        );
        browser.session += &format!("/{}", session["sessionId"].as_str().unwrap());
        browser
    }

    #[track_caller]
    fn post(&self, path: &str, body: Value) -> Value {
        let request = self.client.post(format!("{}{path}", self.session)).body(body.to_string());
        let (status, text) = self.runtime.block_on(async {
            let response = request.send().await.unwrap();
            (response.status(), response.text().await.unwrap())
        });
        assert!(status.is_success(), "{path}: {text}");
        serde_json::from_str::<Value>(&text).unwrap()["value"].take()
    }

    pub fn open(&self, page: &Path) {
        self.post("/url", json!({"url": url::Url::from_file_path(page).unwrap().as_str()}));
    }

    pub fn back(&self) {
        self.post("/back", json!({}));
    }

    #[track_caller]
    pub fn evaluate(&self, expression: &str) -> Value {
        self.post("/execute/sync", json!({"script": format!("return {expression}"), "args": []}))
    }

    /// Presses each character's key.
    pub fn press(&self, keys: &str) {
        let presses = keys.chars().flat_map(|key| ["keyDown", "keyUp"].map(|kind| json!({"type": kind, "value": key})));
        self.post(
            "/actions",
            json!({"actions": [{"type": "key", "id": "keys", "actions": presses.collect::<Vec<_>>()}]}),
        );
    }

    /// Presses Tab until the element in focus fits the selector.
    #[track_caller]
    pub fn tab_to(&self, selector: &str) {
        let mut presses = (0..60).inspect(|_| self.press(TAB));
        assert!(
            presses.any(|_| self.evaluate(&format!("document.activeElement.matches({})", json!(selector))) == true),
            "{selector}"
        );
    }

    pub fn emulate(&self, width: u32, scheme: &str) {
        let command = |name: &str, params| self.post("/goog/cdp/execute", json!({"cmd": name, "params": params}));
        command(
            "Emulation.setDeviceMetricsOverride",
            json!({"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false}),
        );
        command("Emulation.setEmulatedMedia", json!({"features": [{"name": "prefers-color-scheme", "value": scheme}]}));
    }

    /// Since the last call: the console's messages.
    pub fn console(&self) -> Value {
        self.post("/se/log", json!({"type": "browser"}))
    }

    /// Since the last call: the address of each request.
    pub fn requests(&self) -> Vec<String> {
        let log = self.post("/se/log", json!({"type": "performance"}));
        let events = log
            .as_array()
            .unwrap()
            .iter()
            .map(|entry| serde_json::from_str::<Value>(entry["message"].as_str().unwrap()).unwrap());
        events.filter_map(|event| Some(event["message"]["params"]["request"]["url"].as_str()?.to_owned())).collect()
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = self.runtime.block_on(async { self.client.delete(&self.session).send().await });
        let _ = self.driver.kill();
        let _ = self.driver.wait();
    }
}
