import type { Body } from '../../api/route-types.js';
import { type Detector, type Inspection, isService } from './inspection-terms.js';

/** What the form holds of an inspection's settings. */
export interface Values extends Pick<Inspection, 'on' | 'action'> {
  name: string;
  builtIn: Extract<Detector, string>[];
  patterns: { name: string; pattern: string }[];
  hasService: boolean;
  url: string;
  serviceName: string;
  timeoutMs: number | string;
  passesBinary: boolean;
}

export function valuesOf(inspection?: Inspection): Values {
  const { name, on = 'results', action = 'redact', detect = ['secrets'], binary } = inspection ?? {};
  const service = detect.find(isService);
  return {
    ...{ name: name ?? '', on, action, passesBinary: binary === 'pass' },
    builtIn: detect.filter((each) => typeof each === 'string'),
    patterns: detect.filter((each) => typeof each === 'object' && 'pattern' in each),
    hasService: service !== undefined,
    // Saving must not bring an ended service back unless somebody has typed its URL.
    url: inspection?.service?.ended ? '' : (service?.url ?? ''),
    serviceName: service?.name ?? '',
    timeoutMs: service?.timeoutMs ?? 2000,
  };
}

export function settingsOf(values: Values): Required<Body<'PATCH /inspections/{id}'>> {
  const { name, on, action, builtIn, patterns, hasService, url, serviceName, timeoutMs } = values;
  return {
    ...{ name: name.trim() || null, on, action, binary: values.passesBinary ? 'pass' : 'withhold' },
    detect: [
      ...builtIn,
      ...patterns.map((each) => ({ pattern: each.pattern, name: each.name.trim() || 'pattern' })),
      ...(hasService ? [{ url, name: serviceName.trim() || 'hook', timeoutMs: Number(timeoutMs) }] : []),
    ],
  };
}
