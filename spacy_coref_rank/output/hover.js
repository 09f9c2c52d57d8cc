// The body of a view's handler for mouseover, mouseout and click.
const source = event.type === 'mouseout' ? null : event.target.closest('[data-cluster]');
const mentionsOf = (cluster) => [...this.querySelectorAll(`.mention[data-cluster='${cluster}']`)];
if (event.type === 'click') {
  // A click keeps a cluster lit. In the cast, it also goes to a mention.
  this.kept = source?.dataset.cluster;
  if (source?.matches('.entity')) {
    const mentions = mentionsOf(this.kept), strip = event.target.closest('.strip');
    let target = mentions[(mentions.indexOf(this.shown) + 1) % mentions.length];
    if (strip) {
      const box = strip.getBoundingClientRect();
      const place = strip.viewBox.baseVal.width * (event.clientX - box.left) / box.width - 0.5;
      const distance = (mention) => Math.abs(mention.dataset.place - place);
      target = mentions.reduce((best, other) => distance(other) < distance(best) ? other : best);
    }
    this.shown = target;
    target.scrollIntoView({block: 'center'});
  }
}
const cluster = source?.dataset.cluster ?? this.kept;
if (cluster !== this.litCluster) {
  for (const mention of this.litMentions ?? []) mention.classList.remove('lit');
  this.litCluster = cluster;
  this.litMentions = cluster ? mentionsOf(cluster) : [];
  for (const mention of this.litMentions) mention.classList.add('lit');
}
