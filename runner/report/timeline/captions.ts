import type { TimelineEvent } from '../../../server/model/timeline.js';
import { duration } from '../wording.js';
import { overtakes, type Moment } from './moments.js';

/** What a row says. `style` names its colour. */
export interface Caption {
  style: 'plain' | 'held' | 'overtook' | 'failed' | 'passed' | 'asleep' | 'down' | 'step';
  /** What happened, in a word or two. */
  verb?: string;
  subject?: string;
  note?: string;
}

const HOLD_ENDINGS: Record<string, string> = {
  release: 'Released',
  step: 'Stepped',
  split: 'Split',
  drop: 'Dropped',
  end: 'Ended without',
  cut: 'Cut',
  respond: 'Answered in place of',
  disarm: 'Let go',
};

export function captionOf(moment: Moment): Caption {
  const { event, edge } = moment;
  const { kind, label: subject, detail: note, failed } = event;
  const lasted = `after ${duration(lengthOf(event))}`;
  const ends = edge === 'end';
  switch (kind) {
    case 'request':
    case 'frames':
      return trafficCaption(moment);
    case 'hold':
      if (ends)
        return { style: 'held', verb: endingOf(event), subject, note: failed ? `${lasted}, to nobody` : lasted };
      return { style: 'held', verb: 'Held', subject, note: event.endMs === undefined ? 'to the end' : undefined };
    case 'down':
      return ends ? { style: 'down', verb: 'Up again', note: lasted } : { style: 'down', verb: 'Down', subject, note };
    case 'freeze':
    case 'hide': {
      const [away, back] = kind === 'freeze' ? ['Frozen', 'Thawed'] : ['Hidden', 'Shown'];
      const whichTab = subject.replace(/(?:: )?(?:frozen|hidden)$/, '');
      return { style: 'asleep', verb: ends ? back : away, subject: whichTab, note: ends ? lasted : note };
    }
    case 'offline':
      return { style: 'asleep', verb: ends ? 'Online' : 'Offline', note: ends ? lasted : note };
    case 'bad-frame':
      if (ends) return { style: 'failed', verb: 'Bad frame ends', note: lasted };
      return { style: 'failed', verb: 'Bad frame', subject, note };
    case 'check':
      return failed
        ? { style: 'failed', verb: 'Check failed', subject }
        : { style: 'passed', verb: 'Check passed', subject };
    case 'fault':
      return { style: 'held', verb: 'Fault', subject, note };
    case 'exit':
      return { style: 'failed', verb: 'Died', subject, note };
    case 'page-error':
      return { style: 'failed', verb: 'Page error', subject };
    case 'navigation':
      return { style: 'step', verb: 'Opened', subject };
    case 'shot':
      return { style: 'step', verb: 'Shot', subject };
  }
}

function trafficCaption(moment: Moment): Caption {
  const { kind, label: subject, detail, failed } = moment.event;
  const note = kind === 'request' && moment.edge !== 'start' ? detail : undefined;
  if (failed && moment.edge !== 'start') return { style: 'plain', subject, note: 'aborted' };
  return overtakes(moment)
    ? { style: 'overtook', verb: 'Overtaken by', subject, note }
    : { style: 'plain', subject, note };
}

function endingOf({ endedBy = 'disarm' }: TimelineEvent): string {
  return Object.hasOwn(HOLD_ENDINGS, endedBy) ? HOLD_ENDINGS[endedBy]! : `Ended by ${endedBy}`;
}

export function lengthOf({ atMs, endMs = atMs }: TimelineEvent): number {
  return Math.max(0, endMs - atMs);
}
