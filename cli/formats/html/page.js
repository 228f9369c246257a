// The keys, buttons and test filter of the HTML report, which also reads without this script.
'use strict';
/** @type {(id: string) => any} */
const byId = id => document.getElementById(id);
/** @type {(selector: string) => any[]} */
const all = selector => [...document.querySelectorAll(selector)];
const page = document.documentElement, panel = byId('tests'), filter = byId('test');
const misses = all('.starts-miss'), files = all('section');
let current = null;

function testsOf(line) {
  return line?.dataset.tests ? byId(line.dataset.tests).value.split(' ') : [];
}
function showTests() {
  const names = testsOf(current).map(number => filter.options[+number + 1].textContent);
  panel.textContent = names.length
    ? `Line ${current.firstChild.textContent} ran in:\n${names.join('\n')}`
    : 'No labelled test ran this line.';
}
function follows(element, other) {
  return other.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING;
}
function select(element) {
  current = element;
  const place = misses.indexOf(element) + 1;
  byId('position').textContent = `${place || '\u2013'} / ${misses.length}`;
  showTests();
}
function step(targets, forwards, block) {
  const ordered = forwards ? targets : [...targets].reverse();
  const isNext = target => forwards ? follows(target, current) : follows(current, target);
  const target = (current && ordered.find(isNext)) || ordered[0];
  if (!target) return;
  select(target);
  target.tabIndex = -1;
  target.focus({preventScroll: true});
  target.scrollIntoView({block});
}
const shownFiles = () => files.filter(file => file.offsetParent);
const isDark = () => getComputedStyle(page).colorScheme === 'dark';
const actions = {
  n: () => step(misses, true, 'center'),
  p: () => step(misses, false, 'center'),
  ']': () => step(shownFiles(), true, 'start'),
  '[': () => step(shownFiles(), false, 'start'),
  m: () => {
    const pressed = document.body.classList.toggle('only-misses');
    byId('only').setAttribute('aria-pressed', pressed);
    current?.scrollIntoView({block: 'center'});
  },
  d: () => { page.className = isDark() ? 'light' : 'dark'; },
  t: () => { panel.hidden = !panel.hidden; },
  Escape: () => { panel.hidden = true; },
};
actions.j = actions.n;
actions.k = actions.p;

addEventListener('keydown', event => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target === filter) return;
  if (!Object.hasOwn(actions, event.key)) return;
  event.preventDefault();
  actions[event.key]();
});
addEventListener('click', (/** @type {any} */ {target}) => {
  const line = target.closest('.line[id]'), link = target.closest('nav a');
  if (line || link) select(line || byId(link.hash.slice(1)));
  if (line) panel.hidden = !target.closest('.tests');
  actions[target.closest('[data-key]')?.dataset.key]?.();
});
filter.addEventListener('change', () => {
  const verdicts = new Map(all('data').map(
    set => [set.id, set.value.split(' ').includes(filter.value)]));
  for (const line of all('.line.ran'))
    line.classList.toggle('other-test',
      !!filter.value && !verdicts.get(line.dataset.tests));
});
new ResizeObserver((/** @type {any} */ [{target}]) => {
  const top = target.offsetHeight + 'px';
  for (const heading of all('h2')) heading.style.top = top;
}).observe(document.querySelector('header'));
byId('next').disabled = byId('previous').disabled = byId('only').disabled = !misses.length;
byId('controls').hidden = false;
select(byId(location.hash.slice(1)));
