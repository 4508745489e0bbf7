import { stringifyJson } from '../../modules/values/json-dump.ts';
import { lineAndColumn, type Place } from '../../modules/values/place.ts';
import type { RunEvent, TaskInfo } from '../execute/events.ts';
import { shownLabel, shownResult } from './shown.ts';

/** One event as one line of JSON. */
export function jsonLine(event: RunEvent): string {
  return `${stringifyJson({ event: event.type, time: new Date().toISOString(), ...fieldsOf(event) })}\n`;
}

function fieldsOf(event: RunEvent): object {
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
        item: label === undefined ? undefined : shownLabel(label),
        error: problem && { message: problem.message, ...placeFields(problem.place) },
        // A loop's items have lines of their own.
        result: new Map([...shownResult(event)].filter(([key]) => !(event.looped && key === 'results'))),
        diff: event.showDiff ? event.result.get('diff') : undefined,
      };
    }
    case 'task':
    case 'retry':
      return { ...fields, ...taskFields(event.task) };
    case 'include':
      return {
        name: event.name,
        hosts: event.hosts,
        item: event.label === undefined ? undefined : shownLabel(event.label),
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

function taskFields({ name, module, isHandler, place }: TaskInfo): object {
  return { task: name, module, handler: isHandler, ...placeFields(place) };
}

function placeFields(place: Place | undefined): object {
  return place ? { file: place.source.name, ...lineAndColumn(place) } : {};
}
