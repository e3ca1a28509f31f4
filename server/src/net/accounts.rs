//! The routes by which members sign up and in, and look after their accounts.

use std::sync::Arc;

use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{delete, get, post, put};
use axum::{Json, Router};
use carom_shared::club::{ClubInfo, Device, Key, Link, MemberSummary, SignedIn};
use carom_shared::protocol::{Page, Password};
use serde::Deserialize;

use super::caller::{Body, Costly, Keyring, SignedInAs};
use super::failure::{Answer, Done, Failure};
use super::parts::in_parts;
use super::{AppState, calls};
use crate::club::SignUp;
use crate::moderation::{self, Measure};

type App = State<Arc<AppState>>;

/// Those that need neither a key nor the server's password, since they are how a key is got.
pub(super) fn open_routes() -> Router<Arc<AppState>> {
    Router::new()
        .route("/club", get(|state: App| async move { Json::<ClubInfo>(state.node.club.info.clone()) }))
        .route("/keys", post(sign_in))
        .route("/links/check", post(check_link))
        .route("/links/password", post(reset_password))
}

pub(super) fn own_routes() -> Router<Arc<AppState>> {
    Router::new()
        .route("/me", get(calls::account).delete(delete_account))
        .route("/me/password", put(change_password))
        .route("/me/organiser", post(become_organiser))
        .route("/me/history.csv", get(export))
        .route("/me/keys", get(devices))
        .route("/me/keys/current", delete(sign_out))
        .route("/me/keys/{id}", delete(end_key))
        .route("/me/bots", get(bots).post(add_bot))
        .route("/me/bots/{name}", delete(delete_bot))
        .route("/me/bots/{name}/key", post(renew_bot_key))
        .route("/challenges/{room}", delete(calls::end_challenges))
}

pub(super) async fn sign_up(
    state: App,
    keyring: Keyring,
    _turn: Costly,
    Body(request): Body<SignUp>,
) -> Result<Response, Failure> {
    Ok(keyring.give(state.node.club.sign_up(&request).await?))
}

#[derive(Deserialize)]
struct SignIn {
    name: String,
    password: Password,
    #[serde(default)]
    device: String,
}

async fn sign_in(
    state: App,
    keyring: Keyring,
    turn: Costly,
    Body(request): Body<SignIn>,
) -> Result<Response, Failure> {
    Ok(keyring.give(
        state
            .node
            .club
            .sign_in(&request.name, &request.password, &request.device, turn.address, keyring.mark.as_ref())
            .await?,
    ))
}

#[derive(Deserialize)]
struct Secret {
    secret: Key,
}

async fn check_link(state: App, Body(Secret { secret }): Body<Secret>) -> Answer<Link> {
    Ok(Json(state.node.club.link(&secret).await?))
}

async fn become_organiser(
    state: App,
    SignedInAs(holder): SignedInAs,
    Body(Secret { secret }): Body<Secret>,
) -> Done {
    state.node.club.become_organiser(&holder.member, &secret).await?;
    Ok(StatusCode::NO_CONTENT)
}

#[derive(Deserialize)]
struct Reset {
    secret: Key,
    password: Password,
    #[serde(default)]
    device: String,
}

async fn reset_password(
    state: App,
    keyring: Keyring,
    _turn: Costly,
    Body(request): Body<Reset>,
) -> Result<Response, Failure> {
    Ok(keyring
        .give(state.node.club.reset_password(&request.secret, &request.password, &request.device).await?))
}

#[derive(Deserialize)]
struct NewPassword {
    password: Password,
    new_password: Password,
    #[serde(default)]
    device: String,
}

async fn change_password(
    state: App,
    SignedInAs(holder): SignedInAs,
    keyring: Keyring,
    turn: Costly,
    Body(request): Body<NewPassword>,
) -> Result<Response, Failure> {
    let passwords = [&request.password, &request.new_password];
    Ok(keyring.give(
        state.node.club.change_password(&holder.member, passwords, &request.device, turn.address).await?,
    ))
}

#[derive(Deserialize)]
struct Confirmed {
    password: Password,
}

async fn delete_account(
    state: App,
    SignedInAs(holder): SignedInAs,
    keyring: Keyring,
    turn: Costly,
    Body(request): Body<Confirmed>,
) -> Result<Response, Failure> {
    let gone = state.node.club.delete_account(&holder.member, &request.password, turn.address).await?;
    moderation::apply(&state.node, &gone, Measure::Remove).await;
    Ok(keyring.empty())
}

async fn devices(state: App, SignedInAs(holder): SignedInAs) -> Answer<Page<Device>> {
    Ok(Json(Page::new(state.node.club.devices(&holder).await?, None)))
}

async fn sign_out(state: App, SignedInAs(holder): SignedInAs, keyring: Keyring) -> Result<Response, Failure> {
    state.node.club.end_key(&holder, None).await?;
    Ok(keyring.empty())
}

async fn end_key(state: App, SignedInAs(holder): SignedInAs, Path(id): Path<String>) -> Done {
    state.node.club.end_key(&holder, Some(&id)).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn bots(state: App, SignedInAs(holder): SignedInAs) -> Answer<Page<MemberSummary>> {
    Ok(Json(Page::new(state.node.club.bots(&holder.member).await?, None)))
}

#[derive(Deserialize)]
struct Named {
    name: String,
}

async fn add_bot(
    state: App,
    SignedInAs(holder): SignedInAs,
    _turn: Costly,
    Body(Named { name }): Body<Named>,
) -> Answer<SignedIn> {
    Ok(Json(state.node.club.add_bot(&holder.member, &name).await?))
}

async fn renew_bot_key(
    state: App,
    SignedInAs(holder): SignedInAs,
    _turn: Costly,
    Path(name): Path<String>,
) -> Answer<SignedIn> {
    Ok(Json(state.node.club.renew_bot_key(&holder.member, &name).await?))
}

async fn delete_bot(state: App, SignedInAs(holder): SignedInAs, Path(name): Path<String>) -> Done {
    let gone = state.node.club.delete_bot(&holder.member, &name).await?;
    moderation::apply(&state.node, &[gone], Measure::Remove).await;
    Ok(StatusCode::NO_CONTENT)
}

async fn export(State(state): App, SignedInAs(holder): SignedInAs) -> Result<Response, Failure> {
    let (club, member) = (state.node.club.clone(), holder.member.id);
    let part = move |after: u64| {
        let club = club.clone();
        async move {
            let (csv, next) = club.export(member, after).await?;
            Ok((csv.into(), next))
        }
    };
    let headers = [
        (header::CONTENT_TYPE, "text/csv; charset=utf-8"),
        (header::CONTENT_DISPOSITION, "attachment; filename=\"carom-history.csv\""),
    ];
    Ok((headers, in_parts(state, part(0), part).await?).into_response())
}
