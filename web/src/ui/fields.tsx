// The few kinds of form field that the page uses.

import type { ComponentChildren, VNode } from "preact";
import { useId } from "preact/hooks";

type Field<T> = { label: string; value: T; onChange(value: T): void };
type Choices<T> = Field<T> & { options: readonly T[]; name?(option: T): string };

export function Select<T>({
  label,
  value,
  options,
  name = String,
  disabled,
  required,
  onChange,
}: Choices<T> & { disabled?: boolean; required?: boolean }): VNode {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <select
        id={id}
        disabled={disabled}
        required={required}
        value={String(value)}
        onChange={({ currentTarget }) => onChange(options[currentTarget.selectedIndex] as T)}
      >
        {options.map((option) => (
          <option key={String(option)} value={String(option)}>
            {name(option)}
          </option>
        ))}
      </select>
    </div>
  );
}

/** A row of buttons, one of them pressed. */
export function Segments<T>({ label, value, options, name = String, onChange }: Choices<T>): VNode {
  return (
    <fieldset class="segments" aria-label={label}>
      {options.map((option) => (
        <button
          key={String(option)}
          type="button"
          aria-pressed={option === value}
          onClick={() => onChange(option)}
        >
          {name(option)}
        </button>
      ))}
    </fieldset>
  );
}

export function Check({
  label,
  hint,
  value,
  disabled,
  onChange,
}: Field<boolean> & { hint?: string; disabled?: boolean }): VNode {
  return (
    <label class="check">
      <input
        type="checkbox"
        checked={value}
        disabled={disabled}
        onChange={({ currentTarget }) => onChange(currentTarget.checked)}
      />
      <span>
        {label}
        {hint && <small>{hint}</small>}
      </span>
    </label>
  );
}

type Range = Field<number> & { min: number; max: number; step?: number; shown: string };

export function Slider({ label, value, shown, onChange, ...range }: Range): VNode {
  return (
    <label class="slider">
      <span>{label}</span>
      <input
        type="range"
        {...range}
        value={value}
        aria-label={label}
        aria-valuetext={shown}
        onInput={({ currentTarget }) => onChange(currentTarget.valueAsNumber)}
        // The arrow keys go back to the cue.
        onPointerUp={({ currentTarget }) => currentTarget.blur()}
      />
      <b translate={false}>{shown}</b>
    </label>
  );
}

type Action = { onClick(): void; look?: string; pressed?: boolean; disabled?: boolean; title?: string };

export function Button({
  look,
  pressed,
  children,
  ...rest
}: Action & { children: ComponentChildren }): VNode {
  return (
    <button type="button" class={look} aria-pressed={pressed} {...rest}>
      {children}
    </button>
  );
}

export function Form({
  onSubmit,
  look,
  children,
}: {
  onSubmit(): void;
  look?: string;
  children: ComponentChildren;
}): VNode {
  return (
    <form
      class={look}
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit();
      }}
    >
      {children}
    </form>
  );
}
