//! One room of a load test: four bots that shoot at random.

use std::time::Duration;

use anyhow::{Context, bail};
use carom_client::{Client, Server, Update, new_token};
use carom_shared::Dice;
use carom_shared::carom::{Match, MatchCommand, Shot, Stroke};
use carom_shared::protocol::{Create, Entry};
use carom_shared::room::{Command, Phase, RoomCommand, RoomState, Seating};
use futures_util::future::join_all;
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep_until};

use crate::online::seat::guest;

pub(super) const SEATS: u8 = 4;

pub(super) struct Table {
    /// In seat order.
    clients: Vec<Client<Match>>,
    dice: Dice,
    outages: u64,
}

impl Table {
    /// Returns once the match has started.
    pub(super) async fn seat(server: &Server, seed: u64) -> anyhow::Result<Self> {
        let bot = |seat: u8| anyhow::Ok(guest(format!("Load {seat}").parse()?, None));
        let mut create = Create::new(new_token(), Seating::TwoVsTwo);
        create.player = Some(bot(0)?);
        let mut clients = vec![Client::enter(server, Entry::Create(create)).await?];
        for seat in 1..SEATS {
            clients.push(Client::join(server, clients[0].state().charter.code, bot(seat)?).await?);
        }
        let mut table = Self { clients, dice: Dice::new(seed), outages: 0 };
        table.all_see(|state| state.phase == Phase::Playing).await?;
        Ok(table)
    }

    /// A shot names its turn, so one that is due before the last is answered waits for that answer. The
    /// wait counts in its latency.
    pub(super) async fn play(
        &mut self,
        schedule: impl Iterator<Item = Instant>,
        answered: mpsc::Sender<Duration>,
    ) -> anyhow::Result<()> {
        for due in schedule {
            sleep_until(due).await;
            self.shoot().await?;
            answered.send(due.elapsed()).await?;
            if turn_number(self.clients[0].state()).is_none() {
                self.rematch().await?;
            }
        }
        Ok(())
    }

    pub(super) fn outages(&self) -> u64 {
        self.outages
    }

    pub(super) fn mismatches(&self) -> u64 {
        self.clients.iter().map(Client::mismatches).sum()
    }

    pub(super) async fn leave(self) {
        join_all(self.clients.into_iter().map(Client::leave)).await;
    }

    async fn shoot(&mut self) -> anyhow::Result<()> {
        let turn = self.clients[0].state().game().and_then(|game| game.position.turn);
        let turn = turn.context("the match has stopped")?;
        let [aim_mdeg, power_permille, side_pct, top_pct] =
            [360_000, 801, 141, 141].map(|count| i64::from(self.dice.below(count)));
        let shot = Shot::new(aim_mdeg, 200 + power_permille, side_pct - 70, top_pct - 70, Stroke::Normal)?;
        let shooter = self.clients.get_mut(usize::from(turn.seat)).context("the turn is nobody's")?;
        shooter.send(Command::Game(MatchCommand::Shoot { turn: turn.number, shot }))?;
        // The shooter first, since only it hears of a refusal.
        let has_result = |state: &RoomState<Match>| turn_number(state) != Some(turn.number);
        self.outages += follow(shooter, has_result).await?;
        self.all_see(has_result).await
    }

    async fn rematch(&mut self) -> anyhow::Result<()> {
        self.all_see(|state| state.phase == Phase::Finished).await?;
        for client in &mut self.clients {
            client.send(Command::Room(RoomCommand::Rematch))?;
        }
        self.all_see(|state| state.phase == Phase::Playing).await
    }

    async fn all_see(&mut self, is_there: impl Fn(&RoomState<Match>) -> bool) -> anyhow::Result<()> {
        for client in &mut self.clients {
            self.outages += follow(client, &is_there).await?;
        }
        Ok(())
    }
}

/// Gives the number of times that the connection was lost on the way.
async fn follow(
    client: &mut Client<Match>,
    is_there: impl Fn(&RoomState<Match>) -> bool,
) -> anyhow::Result<u64> {
    let mut outages = 0;
    while !is_there(client.state()) {
        match client.next().await? {
            Update::Refused { refusal, .. } => bail!(refusal),
            Update::Reconnecting(_) => outages += 1,
            _ => {}
        }
    }
    Ok(outages)
}

fn turn_number(state: &RoomState<Match>) -> Option<u32> {
    Some(state.game()?.position.turn?.number)
}
