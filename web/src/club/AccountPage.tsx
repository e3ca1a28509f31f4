// A member's devices, password, bot accounts and data.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { redirect } from "../browser/router.ts";
import type { Account, Device, MemberSummary, SignedIn } from "../generated/club.ts";
import { send } from "../online/http.ts";
import { dateAndTime, List } from "../shell/lists.tsx";
import { t } from "../text/index.ts";
import { CopyLink } from "../ui/CopyLink.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { Button } from "../ui/fields.tsx";
import { useTitle } from "../ui/hooks.ts";
import { asMember } from "../ui/labels.ts";
import { Linked } from "../ui/marks.tsx";
import { notify } from "../ui/notify.ts";
import { useButtonAction } from "./action.ts";
import { download } from "./download.ts";
import { endKey, getKey } from "./keys.ts";
import { ActionForm, Confirm, labelOf, type Question, Standing, TextField } from "./parts.tsx";
import { w } from "./words.ts";

export function AccountPage({ account: { member } }: { account: Account }): VNode {
  const { run, isBusy } = useButtonAction();
  useTitle(w().account);
  return (
    <div class="page narrow club">
      <section class="card">
        <h1>{w().account}</h1>
        <div class="row">
          <b class="grows">
            <Linked label={labelOf(member)} />
          </b>
          <Button
            disabled={isBusy}
            onClick={() => run(() => endKey("me/keys/current").then(() => redirect("/")))}
          >
            {w().signOut}
          </Button>
        </div>
      </section>
      <Devices />
      <Password name={member.name} />
      <Bots />
      <OwnData name={member.name} />
    </div>
  );
}

function Devices(): VNode {
  const { run, isBusy } = useButtonAction();
  const row = ({ id, name, used_unix_s, current }: Device): VNode => (
    <li key={id}>
      <span>
        <b translate={false}>{name || w().unnamedDevice}</b>
        <small>{w().lastUsed(dateAndTime(used_unix_s))}</small>
      </span>
      {current ? (
        <span class="badge good">{w().thisDevice}</span>
      ) : (
        <Button disabled={isBusy} onClick={() => run(() => send("DELETE", `me/keys/${id}`))}>
          {w().signOutDevice}
        </Button>
      )}
    </li>
  );
  return <List title={w().devices} path="me/keys" empty="" row={row} />;
}

function Password({ name }: { name: string }): VNode {
  const [[password, setPassword], [next, setNext]] = [useState(""), useState("")];
  const change = async (): Promise<void> => {
    await getKey("PUT", "me/password", { password, new_password: next });
    setPassword("");
    setNext("");
    notify(w().passwordChanged);
  };
  return (
    <section class="card">
      <h2>{t().password}</h2>
      <ActionForm label={w().changePassword} look="" onSubmit={change}>
        <input hidden readOnly autocomplete="username" value={name} />
        <TextField
          label={w().currentPassword}
          purpose="current-password"
          value={password}
          onChange={setPassword}
        />
        <TextField
          label={w().newPassword}
          purpose="new-password"
          hint={w().passwordHint}
          value={next}
          onChange={setNext}
        />
        <small class="dim">{w().newPasswordHint}</small>
      </ActionForm>
    </section>
  );
}

function Bots(): VNode {
  const [name, setName] = useState("");
  const [given, give] = useState<SignedIn>();
  const [question, ask] = useState<Question>();
  const add = async (): Promise<void> => {
    give(await send<SignedIn>("POST", "me/bots", { name: name.trim() }));
    setName("");
  };
  const row = (bot: MemberSummary): VNode => {
    const [path, label] = [`me/bots/${encodeURIComponent(bot.name)}`, labelOf(bot)];
    const renewal = {
      title: w().newKeyQuestion(label),
      hint: w().newKeyHint,
      label: w().newKey,
      act: () => send<SignedIn>("POST", `${path}/key`).then(give),
    };
    const deletion = {
      title: w().deleteQuestion(label),
      hint: w().deleteBotHint,
      label: w().delete,
      act: () => send("DELETE", path),
    };
    return (
      <li key={bot.id}>
        <span class="row grows">
          <b>
            <Linked label={label} />
          </b>
          <Standing member={bot} />
        </span>
        <Button onClick={() => ask(renewal)}>{w().newKey}</Button>
        <Button look="quiet" onClick={() => ask(deletion)}>
          {w().delete}
        </Button>
      </li>
    );
  };
  return (
    <>
      <List title={w().botAccounts} path="me/bots" empty={w().noBots} row={row}>
        <p class="dim">{w().botsHint}</p>
        <ActionForm label={w().addBot} look="" onSubmit={add}>
          <TextField label={w().botName} purpose="off" value={name} onChange={setName} />
        </ActionForm>
      </List>
      {question && <Confirm question={question} onClose={() => ask(undefined)} />}
      {given && !question && (
        <Dialog title={w().keyOf(asMember(given.member))} onClose={() => give(undefined)}>
          <p>{w().keyHint}</p>
          <CopyLink label={w().key} link={given.key ?? ""} />
        </Dialog>
      )}
    </>
  );
}

function OwnData({ name }: { name: string }): VNode {
  const { run, isBusy } = useButtonAction();
  /** None while the question is not being asked. */
  const [password, setPassword] = useState<string>();
  const question = {
    title: w().deleteQuestion(asMember(name)),
    hint: w().deleteAccountHint,
    label: w().deleteForGood,
    act: async (): Promise<void> => {
      await endKey("me", { password });
      redirect("/");
      notify(w().accountDeleted);
    },
  };
  return (
    <section class="card">
      <h2>{w().yourData}</h2>
      <Button disabled={isBusy} onClick={() => run(() => download("me/history.csv", "carom-history.csv"))}>
        {w().exportHistory}
      </Button>
      <Button look="danger" onClick={() => setPassword("")}>
        {w().deleteAccount}
      </Button>
      {password !== undefined && (
        <Confirm question={question} onClose={() => setPassword(undefined)}>
          <TextField
            label={t().password}
            purpose="current-password"
            value={password}
            onChange={setPassword}
          />
        </Confirm>
      )}
    </section>
  );
}
