const cluster = event.type.endsWith('out') ? null : event.target.closest('.mention')?.dataset.cluster;
for (const lit of this.querySelectorAll('.lit')) lit.classList.remove('lit');
if (cluster) for (const mention of this.querySelectorAll(`[data-cluster='${cluster}']`)) mention.classList.add('lit');
