import { spend } from '../../go/template/budget.ts';
import { asDecoded } from '../../go/template/json.ts';
import type { Func } from '../../go/template/signature.ts';
import { Time } from '../../go/template/times.ts';
import {
  Dict,
  Fields,
  Integer,
  int64,
  isAbsent,
  List,
  NamedString,
  Struct,
  type Value,
} from '../../go/template/values.ts';
import { type Moment, UTC, ZERO_TIME } from '../../go/time.ts';
import { formatTime, parseTime, RFC3339 } from '../../go/time-layout.ts';

/** Kubernetes' wrapper around a time. Sprig's date functions want what is inside it, `.Time`. */
class KubernetesTime extends Time {
  override readonly type = 'v1.Time';
  override readonly fields: ReadonlyMap<string, Value>;

  constructor(moment: Moment) {
    super(moment);
    this.fields = new Map([['Time', new Time(moment)]]);
  }

  /** The wrapper has its own versions of these, which a template cannot call. */
  override method(name: string): Func | undefined {
    return ['IsZero', 'Before', 'Equal'].includes(name) ? undefined : super.method(name);
  }

  override marshal(format: 'json' | 'yaml'): Value {
    if (format === 'yaml') return super.marshal(format);
    return this.moment.unix === ZERO_TIME.unix ? null : formatTime(this.moment, RFC3339);
  }
}

type Parts = Readonly<{
  type: string;
  status: string;
  reason?: string;
  message?: string;
  moment?: Moment;
  generation?: bigint;
}>;

/** What `getResourceCondition` gives: a Go struct, so its fields are capitalised. */
class Condition extends Struct {
  readonly type = 'v2.Condition';
  override readonly fields: ReadonlyMap<string, Value>;

  constructor(private readonly parts: Parts) {
    super();
    this.fields = new Map(
      Object.entries({
        Type: new NamedString(parts.type, 'v2.ConditionType'),
        Status: new NamedString(parts.status, 'v1.ConditionStatus'),
        LastTransitionTime: new KubernetesTime(parts.moment ?? ZERO_TIME),
        Reason: new NamedString(parts.reason ?? '', 'v2.ConditionReason'),
        Message: parts.message ?? '',
        ObservedGeneration: int64(parts.generation ?? 0n),
      }),
    );
  }

  marshal(format: 'json' | 'yaml'): Value {
    const fields = new Map<string, Value>();
    for (const [name, value] of this.fields)
      fields.set(
        format === 'yaml' ? name.toLowerCase() : name.charAt(0).toLowerCase() + name.slice(1),
        value,
      );
    if (format === 'json' && !this.parts.message) fields.delete('message');
    if (format === 'json' && !this.parts.generation) fields.delete('observedGeneration');
    return new Fields(fields);
  }
}

/** Undefined if a field has the wrong type. */
function partsOf(condition: Value): Parts | undefined {
  spend(100);
  const entries = condition instanceof Dict ? condition.entries : new Map<string, Value>();
  const texts = ['type', 'status', 'reason', 'message'].map((name) => entries.get(name) ?? '');
  const [time, generation] = [
    entries.get('lastTransitionTime'),
    entries.get('observedGeneration') ?? int64(0n),
  ];
  const moment = typeof time === 'string' ? parseTime(RFC3339, time) : undefined;
  const isWellFormed = (condition instanceof Dict || isAbsent(condition)) && (moment || isAbsent(time));
  if (!isWellFormed || !(generation instanceof Integer) || !texts.every((it) => typeof it === 'string'))
    return undefined;
  const [type = '', status = '', reason, message] = texts;
  return {
    type,
    status,
    reason,
    message,
    moment: moment && { ...moment, zone: UTC },
    generation: generation.value,
  };
}

/** Undefined if the status is missing, or any of its conditions is not well formed. */
function conditionsIn(status: Value): Parts[] | undefined {
  if (!(status instanceof Dict)) return status === null ? [] : undefined;
  const conditions = asDecoded(status.entries.get('conditions'));
  if (!(conditions instanceof List)) return conditions === null ? [] : undefined;
  const parts = conditions.items.map(partsOf);
  return parts.every((it) => it !== undefined) ? parts : undefined;
}

/** From the first of the statuses that can be read. A condition that is not there is Unknown. */
export function conditionAmong(statuses: readonly Value[], type: string): Value {
  const conditions = statuses.map(conditionsIn).find(Boolean);
  return new Condition(conditions?.find((it) => it.type === type) ?? { type, status: 'Unknown' });
}
