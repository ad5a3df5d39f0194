import { ALL, graphOperations } from '../formats/graph-csdl.mjs';
import { byGraphPath } from './shared/graph.mjs';
import { allBut, destructive, read, write } from './shared/rules.mjs';

export const operations = (files) =>
  graphOperations(files, {
    me: 'Get',
    'me/todo/lists': ALL,
    'me/todo/lists/tasks': ALL,
    'me/todo/lists/tasks/checklistItems': ALL,
    'me/todo/lists/tasks/linkedResources': ALL,
    'me/todo/lists/tasks/attachments': 'List Create Get GetContent Delete',
  });

export const classify = byGraphPath([
  read('Tasks.Read', 'Read lists and tasks', /^GET \/me\/todo/),
  destructive('TaskLists.Delete', 'Delete lists with all their tasks', /^DELETE \/me\/todo\/lists\/\*$/),
  destructive('Tasks.Delete', 'Delete tasks, their steps, links and attachments', /^DELETE \/me\/todo/),
  write('Tasks.ReadWrite', 'Create and change lists and tasks', /^(POST|PATCH) \/me\/todo/),
]);

export const typed = allBut();
