import type { ShapeView } from '#admin/shape.schema';
import type { Page } from '#contracts/page';
import { type AdminApi, route } from './admin-api.js';

export async function readShapes(
  api: AdminApi,
  kind: 'server' | 'account',
  label: string,
): Promise<ShapeView[]> {
  return (await api.exactly<Page<ShapeView>>('GET', route(`${kind}s`, label, 'shapes'))).items;
}
