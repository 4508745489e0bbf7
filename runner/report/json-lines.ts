import type { Session } from '../../modules/sdk/session.ts';
import { stringifyJson } from '../../modules/values/json-dump.ts';
import { lineAndColumn, type Place } from '../../modules/values/place.ts';
import type { ResultEvent, RunEvent, TaskInfo } from '../execute/events.ts';
import { shownDiff, shownLabel, shownResult } from './shown.ts';

/** One event, as `shownEvent` gave it, as one line of JSON. */
export function jsonLine(event: RunEvent, session: Session): string {
  return `${stringifyJson({ event: event.type, time: new Date().toISOString(), ...fieldsOf(event, session) })}\n`;
}

function fieldsOf(event: RunEvent, session: Session): object {
  const { type: _type, ...fields } = event;
  switch (event.type) {
    case 'result':
    case 'item': {
      const { host, delegate, status, handled, seconds, label, problem } = event;
      return {
        ...taskFields(event.task),
        host,
        delegate,
        status,
        handled,
        seconds,
        item: label === undefined ? undefined : shownLabel(label, session),
        error: problem && { message: problem.message, ...placeFields(problem.place) },
        // A loop's items have lines of their own.
        result: shownResult(event.looped ? withoutItems(event) : event, session),
        diff: event.showDiff ? shownDiff(event, session) : undefined,
      };
    }
    case 'task':
    case 'retry':
      return { ...fields, ...taskFields(event.task) };
    case 'include':
      return {
        name: event.name,
        hosts: event.hosts,
        item: event.label === undefined ? undefined : shownLabel(event.label, session),
      };
    case 'warning':
    case 'error':
      return { message: event.message, ...placeFields(event.place) };
    case 'recap':
      return { stats: Object.fromEntries(event.stats), custom: event.custom };
    default:
      return fields;
  }
}

function withoutItems(event: ResultEvent): ResultEvent {
  return { ...event, result: new Map([...event.result].filter(([key]) => key !== 'results')) };
}

function taskFields({ name, module, isHandler, place }: TaskInfo): object {
  return { task: name, module, handler: isHandler, ...placeFields(place) };
}

function placeFields(place: Place | undefined): object {
  return place ? { file: place.source.name, ...lineAndColumn(place) } : {};
}
