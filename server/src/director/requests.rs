//! What organisers and members ask of tournaments.

use std::collections::BTreeMap;
use std::sync::Arc;

use carom_shared::club::{Acted, MemberId, TournamentAct, TournamentId, TournamentSummary, TournamentTerms};
use carom_shared::game::Charset;
use carom_shared::protocol::{Code, Refusal};
use serde_json::json;

use super::log::no_such_tournament;
use super::{Decision, Director};
use crate::clock::now_unix_s;
use crate::club::{Authority, Conditions, log};
use crate::limits::{ENTRANTS, UNFINISHED_TOURNAMENTS};
use crate::member::Member;
use crate::tournament::{
    Applicant, Application, Event, Facts, ListedRow, Player, Tournament, checked_terms, read_entry_list,
};

/// The most names in a list, and the most other cells that are checked for members.
const LISTED_NAMES: usize = 8 * ENTRANTS;

impl Director {
    /// With the `id` of an earlier request, it makes no second tournament.
    pub(crate) async fn create(
        &self,
        by: &Member,
        id: Option<TournamentId>,
        terms: TournamentTerms,
    ) -> Result<TournamentSummary, Refusal> {
        self.services.club.check_every_node_books("tournaments")?;
        let terms = checked_terms(terms)?;
        let id = id.unwrap_or_else(|| TournamentId::from_bits((self.services.random_bits)()));
        let making = self.commit(id, |board, tournament| {
            if tournament.version > 0 {
                let taken = Refusal::new(Code::NOT_ALLOWED, "a tournament with other terms has that id");
                return if tournament.terms == terms { Ok(Decision::default()) } else { Err(taken) };
            }
            if board.open().count() >= UNFINISHED_TOURNAMENTS {
                let english =
                    format!("{UNFINISHED_TOURNAMENTS} tournaments are unfinished; cancel one first");
                let korean =
                    format!("끝나지 않은 대회가 {UNFINISHED_TOURNAMENTS}개입니다. 먼저 하나를 취소하세요.");
                return Err(Refusal::new(Code::NOT_ALLOWED, english).with_korean(korean));
            }
            Ok(Decision {
                events: vec![Event::Made { terms: Box::new(terms.clone()), at_unix_s: now_unix_s() }],
                also: log(Authority::Organiser(by), "tournament", id.as_str(), "create").into(),
            })
        });
        Ok(self.with_link(making.await?.summary()))
    }

    /// `undoing` has the numbers of the other matches that the act may undo.
    pub(crate) async fn act(
        &self,
        by: &Member,
        id: TournamentId,
        act: &TournamentAct,
        undoing: Vec<u32>,
    ) -> Result<Acted, Refusal> {
        let tournament = self.current(id).await?;
        let mut facts = Facts { undoing, ..self.facts(by.name.as_str()) };
        match act {
            TournamentAct::Enter { entrants } => {
                let rows = entrants.iter().map(|names| ListedRow { number: None, names: names.clone() });
                facts.applications = self.applications(&tournament, rows.collect()).await?;
            }
            TournamentAct::Start => facts.strengths = self.strengths(&tournament).await?,
            _ => {}
        }
        self.decide(by, id, act, &facts).await
    }

    /// Enters everyone on a list as a spreadsheet has saved it.
    pub(crate) async fn enter_list(
        &self,
        by: &Member,
        id: TournamentId,
        (bytes, charset): (&[u8], Option<Charset>),
        undoing: Vec<u32>,
    ) -> Result<Acted, Refusal> {
        let tournament = self.current(id).await?;
        let list = read_entry_list(bytes, charset, tournament.terms.pairs)?;
        if name_count(&list.passed_over) > LISTED_NAMES {
            return Err(too_long());
        }
        for row in &list.passed_over {
            self.check_is_no_entry(row).await?;
        }
        let applications = self.applications(&tournament, list.rows).await?;
        let facts = Facts { undoing, applications, ..self.facts(by.name.as_str()) };
        let entering = self.decide(by, id, &TournamentAct::Enter { entrants: Vec::new() }, &facts).await;
        entering.map_err(|refusal| if list.has_header { refusal } else { with_advice(refusal) })
    }

    pub(crate) async fn enter_own(
        &self,
        member: &Member,
        id: TournamentId,
        partner: Option<String>,
    ) -> Result<(), Refusal> {
        let row =
            ListedRow { number: None, names: [member.name.to_string()].into_iter().chain(partner).collect() };
        for application in self.applications(&*self.current(id).await?, vec![row]).await? {
            self.commit(id, |_, tournament| Ok(tournament.admit_own(member.id, &application)?.into()))
                .await?;
        }
        Ok(())
    }

    pub(crate) async fn withdraw_own(&self, member: &Member, id: TournamentId) -> Result<(), Refusal> {
        self.current(id).await?;
        self.withdraw(id, member.id, &self.facts(member.name.as_str())).await
    }

    /// For a member who is banned or deleted, so that nobody waits for them.
    pub(crate) async fn withdraw_everywhere(&self, member: MemberId) -> Result<(), Refusal> {
        let board = self.catch_up().await?;
        let entered: Vec<_> =
            board.open().filter(|it| it.members().any(|id| id == member)).map(|it| it.id).collect();
        for id in entered {
            self.withdraw(id, member, &self.facts("")).await?;
        }
        Ok(())
    }

    async fn withdraw(&self, id: TournamentId, member: MemberId, facts: &Facts) -> Result<(), Refusal> {
        self.commit(id, |_, tournament| Ok(tournament.withdraw_member(member, facts).into())).await?;
        self.services.tournament_work.notify_one();
        Ok(())
    }

    async fn decide(
        &self,
        by: &Member,
        id: TournamentId,
        act: &TournamentAct,
        facts: &Facts,
    ) -> Result<Acted, Refusal> {
        let (mut answer, word) =
            (Acted::default(), json!(act)["type"].as_str().unwrap_or_default().to_owned());
        let committing = self.commit(id, |board, tournament| {
            let events;
            (events, answer) =
                tournament.decide(act, &Facts { busy: board.busy_outside(id), ..facts.clone() })?;
            let logged =
                (!events.is_empty()).then(|| log(Authority::Organiser(by), "tournament", id.as_str(), &word));
            Ok(Decision { events, also: logged.map(Vec::from).unwrap_or_default() })
        });
        committing.await?;
        self.services.tournament_work.notify_one();
        Ok(answer)
    }

    pub(super) async fn current(&self, id: TournamentId) -> Result<Arc<Tournament>, Refusal> {
        let tournament = self.find_on(&*self.catch_up().await?, id).await?;
        if tournament.version > 0 { Ok(tournament) } else { Err(no_such_tournament()) }
    }

    fn facts(&self, by: &str) -> Facts {
        let handicap_innings = self.services.club.info.handicap_innings;
        Facts { by: by.to_owned(), now_unix_s: now_unix_s(), handicap_innings, ..Facts::default() }
    }

    async fn applications(
        &self,
        tournament: &Tournament,
        rows: Vec<ListedRow>,
    ) -> Result<Vec<Application>, Refusal> {
        // Somewhat past the limit, so that a list that is a little too long is told its rows.
        if rows.len() > 2 * ENTRANTS || name_count(&rows) > LISTED_NAMES {
            return Err(too_long());
        }
        let mut applications = Vec::new();
        for row in rows {
            let mut applicants = Vec::new();
            for name in row.names {
                applicants.push(self.applicant(tournament, name).await?);
            }
            applications.push(Application {
                row: row.number,
                applicants,
                lot: (self.services.random_bits)() as u32,
            });
        }
        Ok(applications)
    }

    async fn applicant(&self, tournament: &Tournament, name: String) -> Result<Applicant, Refusal> {
        let club = &self.services.club;
        Ok(match club.look_up(&name).await? {
            None => Applicant::Unknown(name),
            Some((_, true)) => Applicant::Banned(name),
            Some((Member { id, name, is_bot_account, .. }, false)) => {
                let strength = club.strength(id, Conditions::of(&tournament.rules)).await?.value;
                Applicant::Member(Player { member: id, name, is_bot_account, strength, target: 0 })
            }
        })
    }

    async fn strengths(&self, tournament: &Tournament) -> Result<BTreeMap<MemberId, f64>, Refusal> {
        let (club, mut strengths) = (&self.services.club, BTreeMap::new());
        club.count_results().await?;
        for member in Vec::from_iter(tournament.members()) {
            match club.strength(member, Conditions::of(&tournament.rules)).await {
                Ok(strength) => drop(strengths.insert(member, strength.value)),
                Err(refusal) if refusal.code == Code::NO_SUCH_MEMBER => {}
                Err(refusal) => return Err(refusal),
            }
        }
        Ok(strengths)
    }

    /// Nobody is left out unseen because their row looks like a header, a title or part of another.
    async fn check_is_no_entry(&self, row: &ListedRow) -> Result<(), Refusal> {
        for name in &row.names {
            if let Some((Member { name, .. }, _)) = self.services.club.look_up(name).await? {
                let number = row.number.unwrap_or_default();
                let english = format!(
                    "nobody was entered:\nrow {number}: \"{name}\" is a member, but would be left out; begin with a header \
                     such as \"Number,Entrant\", give each entrant a row below it, and close any quotation mark"
                );
                let korean = format!(
                    "아무도 등록하지 않았습니다.\n{number}행: \"{name}\": 회원인데 명단에서 빠지게 됩니다. 첫 행에 \
                     \"번호,참가자\" 같은 머리글을 넣고 그 아래 한 행에 하나씩 적으세요. 닫지 않은 따옴표가 있는지도 보세요."
                );
                return Err(Refusal::new(Code::BAD_ENTRY, english).with_korean(korean));
            }
        }
        Ok(())
    }
}

fn name_count(rows: &[ListedRow]) -> usize {
    rows.iter().map(|row| row.names.len()).sum()
}

fn too_long() -> Refusal {
    let english = format!("the list is too long: a tournament has at most {ENTRANTS} entrants");
    Refusal::new(Code::BAD_ENTRY, english)
        .with_korean(format!("명단이 너무 깁니다. 참가자는 {ENTRANTS}까지입니다."))
}

/// Without a header, a title or another column is taken for a name.
fn with_advice(mut refusal: Refusal) -> Refusal {
    if refusal.code == Code::BAD_ENTRY {
        refusal.message +=
            "\nIf the list has a title or other columns, head its names with a row that says \"name\".";
        let advice = "\n제목이나 다른 열이 있는 명단이라면 이름 열 위에 \"이름\"이라는 머리글을 넣으세요.";
        refusal.message_ko.iter_mut().for_each(|korean| *korean += advice);
    }
    refusal
}
