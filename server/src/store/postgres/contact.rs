//! A starting server's first contact with PostgreSQL: whether it is fit for use, and in this version's format.

use anyhow::{Context, bail, ensure};
use sqlx::migrate::{MigrateError, Migration, MigrationType, Migrator};
use sqlx::{ConnectOptions, Connection, PgConnection, Row, SqlStr, query_scalar, raw_sql};
use tokio::time::timeout;

use super::session::DURABLE_COMMITS;
use super::settings::Settings;

/// Each is one format version. A released one is never edited.
const MIGRATIONS: [&str; 3] = [include_str!("1.sql"), include_str!("2.sql"), include_str!("3.sql")];

/// What to do about an error that holds these words. sqlx passes rustls's errors on only as text.
const ADVICE: [(&str, &str); 4] = [
    (
        "UnsupportedCertVersion",
        "its certificate is of the old X.509 version 1; have it issued again with a subjectAltName, or on a \
         private network set sslmode=disable",
    ),
    (
        "CaUsedAsEndEntity",
        "its certificate is an authority's own; have it issued again with CA:FALSE, or set sslmode=require, \
         which checks nothing",
    ),
    ("UnknownIssuer", "its certificate's authority is unknown; name that authority's file in sslrootcert"),
    (
        "unsupported startup parameter",
        "PgBouncer does not take the URL's options; remove them, and PGOPTIONS",
    ),
];

/// Nodes that start together take turns here, under an advisory lock. The connection has no time limits.
pub(super) async fn connect_and_migrate(settings: &Settings) -> anyhow::Result<PgConnection> {
    let seconds = settings.first_contact_time.as_secs();
    let connecting = timeout(settings.first_contact_time, connect_to_own_session(settings));
    let mut connection = connecting
        .await
        .with_context(|| format!("it did not answer within {seconds} s (connect_timeout)"))??;
    raw_sql(DURABLE_COMMITS).execute(&mut connection).await?;
    let sql = "SELECT current_setting('fsync')::boolean";
    if !query_scalar::<_, bool>(sql).fetch_one(&mut connection).await? {
        tracing::warn!(
            "PostgreSQL has fsync = off, so a power cut can lose announced shots or the whole database"
        );
    }
    migrate(&mut connection).await?;
    Ok(connection)
}

/// A pooler that shares sessions would drop their time limits and their durable commits. It shows itself when
/// two connections take turns, and do not each keep a backend of their own.
async fn connect_to_own_session(settings: &Settings) -> anyhow::Result<PgConnection> {
    let (mut pair, mut backends) = ([connect(settings).await?, connect(settings).await?], [None; 2]);
    for turn in [0, 1, 0, 0, 1, 1, 0, 1] {
        // Not prepared, since that too needs a session.
        let backend: i32 = raw_sql("SELECT pg_backend_pid()").fetch_one(&mut pair[turn]).await?.try_get(0)?;
        ensure!(
            *backends[turn].get_or_insert(backend) == backend && backends[1 - turn] != Some(backend),
            "it is behind a pooler, such as PgBouncer, in transaction or statement mode; use the database's \
             direct address, or pool_mode = session"
        );
    }
    let [kept, other] = pair;
    other.close().await?;
    Ok(kept)
}

async fn connect(settings: &Settings) -> anyhow::Result<PgConnection> {
    settings.options.connect().await.map_err(|error| {
        let text = error.to_string();
        match ADVICE.into_iter().find(|(words, _)| text.contains(words)) {
            Some((_, advice)) => anyhow::anyhow!("{advice} ({text})"),
            None => anyhow::anyhow!(text),
        }
    })
}

async fn migrate(connection: &mut PgConnection) -> anyhow::Result<()> {
    let migration = |(sql, version): (&'static str, i64)| {
        Migration::new(version, "carom".into(), MigrationType::Simple, SqlStr::from_static(sql), false)
    };
    let mut migrator = Migrator::with_migrations(MIGRATIONS.into_iter().zip(1..).map(migration).collect());
    match migrator.dangerous_set_table_name("carom_formats").run(connection).await {
        Err(MigrateError::VersionMissing(version)) => {
            bail!(
                "it has format {version}, from a later version of Carom; this server reads up to {}",
                MIGRATIONS.len()
            )
        }
        migrated => Ok(migrated?),
    }
}
