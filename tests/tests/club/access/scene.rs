//! A server with one of each kind of caller, and the things that a row of the tables can name.

use carom_tests::{Answer, Encoding, RawSeat, TestMember, TestServer, TestTournament, request_with_body};
use serde_json::{Value, json};

const PASSWORD: &str = "chalk";
const BASIC: &str = "Authorization: Basic OmNoYWxr";

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Caller {
    /// Has neither a key nor the server's password.
    Stranger,
    Guest,
    Banned,
    Other,
    Mina,
    Organiser,
}

pub(super) const CALLERS: [Caller; 6] =
    [Caller::Stranger, Caller::Guest, Caller::Banned, Caller::Other, Caller::Mina, Caller::Organiser];

pub(super) struct Scene {
    pub(super) server: TestServer,
    members: Vec<(Caller, TestMember)>,
    record: String,
    /// The host's, in the last room that was named.
    seat: Option<RawSeat>,
    names_made: u32,
}

impl Scene {
    pub(super) async fn new(has_password: bool) -> Self {
        let server = TestServer::with_admin(if has_password { &["--password", PASSWORD] } else { &[] }).await;
        let mut scene =
            Self { server, members: Vec::new(), record: String::new(), seat: None, names_made: 0 };
        for caller in [Caller::Mina, Caller::Other, Caller::Banned, Caller::Organiser] {
            let member = scene.sign_up(&format!("{caller:?}")).await;
            scene.members.push((caller, member));
        }
        scene.sign_up("Subject").await;
        scene.member(Caller::Organiser).promote(&scene.server).await;
        scene.server.admin("PUT /members/Banned/ban", &[]).await.succeeded();
        scene.record =
            scene.member(Caller::Mina).beat(&scene.server, scene.member(Caller::Other), json!({})).await;
        scene
    }

    pub(super) async fn ask(&self, caller: Caller, line: &str, body: Value) -> Answer {
        match caller {
            Caller::Stranger => self.server.ask(line, body).await,
            Caller::Guest => request_with_body(&self.server.address, line, &[BASIC], &body).await,
            _ => self.member(caller).send(&self.server, line, body).await,
        }
    }

    pub(super) fn hello(&self, caller: Caller, mut hello: Value) -> Value {
        hello["player"]["name"] = json!("Mina");
        match caller {
            Caller::Stranger => {}
            Caller::Guest => hello["password"] = json!(PASSWORD),
            _ => hello["key"] = json!(self.member(caller).key),
        }
        hello
    }

    pub(super) async fn seat(&self, caller: Caller, hello: Value) -> RawSeat {
        RawSeat::enter(&self.server, Encoding::Json, self.hello(caller, hello)).await
    }

    /// For after a request that has ended the caller's key.
    pub(super) async fn sign_in_again(&mut self, caller: Caller) {
        let (_, member) = self.members.iter_mut().find(|(who, _)| *who == caller).unwrap();
        *member = TestMember::sign_in(&self.server, &member.name).await;
    }

    /// Replaces each `{word}` with a new thing of that kind. Any other word in braces stands for itself.
    pub(super) async fn fill(&mut self, mut text: &str) -> String {
        let mut filled = String::new();
        while let Some((before, after)) = text.split_once('{') {
            filled += before;
            text = match after.split_once('}').filter(|(word, _)| !word.is_empty() && !word.contains('"')) {
                Some((word, rest)) => {
                    filled += &self.make(word).await;
                    rest
                }
                None => {
                    filled.push('{');
                    after
                }
            };
        }
        filled + text
    }

    async fn make(&mut self, word: &str) -> String {
        self.names_made += 1;
        let new_name = format!("New-{}", self.names_made);
        let (server, mina, organiser) =
            (&self.server, self.member(Caller::Mina), self.member(Caller::Organiser));
        match word {
            "new-name" => new_name,
            "password" => TestMember::PASSWORD.to_owned(),
            "record" => self.record.clone(),
            "bot" => mina.add_bot(server, &new_name).await.name,
            "device" => {
                let devices =
                    TestMember::sign_in(server, "Mina").await.ask(server, "GET /api/me/keys").await.json();
                let current = devices["items"].as_array().unwrap().iter().find(|it| it["current"] == true);
                current.unwrap()["id"].as_str().unwrap().to_owned()
            }
            "invitation" => organiser.link_secret(server, "POST /api/club/invitations").await,
            "password-secret" => {
                organiser.link_secret(server, "POST /api/club/members/Subject/password-link").await
            }
            "online" => {
                TestMember::sign_in(server, "Subject").await.ask(server, "GET /api/me").await.succeeded();
                "Subject".to_owned()
            }
            "tournament" | "closed-tournament" => {
                let terms = json!({ "name": word, "closed": word != "tournament" });
                let id = if word == "tournament" { "FR1DAY00" } else { "SATVRDAY" };
                TestTournament::with_id(server, organiser, id, terms).await.id
            }
            "resident" => {
                let bot = organiser.add_bot(server, &new_name).await;
                bot.reside(server, json!({})).await;
                bot.name
            }
            "room" | "guests-room" => {
                let host = if word == "room" { Caller::Mina } else { Caller::Guest };
                let seat = self.seat(host, json!({ "type": "create" })).await;
                let old = self.seat.replace(seat);
                self.close(old.iter()).await;
                self.seat.as_ref().unwrap().room().to_owned()
            }
            "token" => self.seat.as_ref().unwrap().token.clone(),
            _ => word.to_owned(),
        }
    }

    /// So that Mina's rooms do not pile up. One may be closed already.
    pub(super) async fn close(&self, seats: impl Iterator<Item = &RawSeat>) {
        for seat in seats {
            self.server.admin(&format!("DELETE /rooms/{}", seat.room()), &[]).await;
        }
    }

    fn member(&self, caller: Caller) -> &TestMember {
        &self.members.iter().find(|(who, _)| *who == caller).unwrap().1
    }

    async fn sign_up(&self, name: &str) -> TestMember {
        TestMember::of(&self.ask(Caller::Guest, "POST /api/members", TestMember::credentials(name)).await)
    }
}
