// Charts and graphs, drawn by ECharts on a canvas. Tooltips are drawn there too, so a label is never markup.
import { el } from './dom.js';

const COLORS = ['#0d9488', '#6366f1', '#f59e0b', '#ec4899', '#0ea5e9', '#84cc16'];
const drawn = new Map();

export function disposeHidden() {
  for (const [node, observer] of drawn) {
    if (!node.isConnected && !node.closest('.workbench')) {
      observer.disconnect();
      echarts.dispose(node);
      drawn.delete(node);
    }
  }
}

/** It is drawn once it has a place in the page, and again whenever that changes its size. */
export function chart(label, options, { height = '260px', onClick } = {}) {
  const node = el('div.chart', { role: 'img', ariaLabel: label, style: { height } });
  const observer = new ResizeObserver(() => {
    if (!node.clientWidth) return;
    if (drawn.has(node)) return echarts.getInstanceByDom(node).resize();
    disposeHidden();
    drawn.set(node, observer);
    const instance = echarts.init(node);
    instance.setOption({
      color: COLORS,
      animation: false,
      textStyle: { fontFamily: getComputedStyle(node).fontFamily },
      ...options,
      tooltip: { renderMode: 'richText', confine: true, ...options.tooltip },
    });
    if (onClick) instance.on('click', onClick);
  });
  observer.observe(node);
  return node;
}

/** The options of bars or lines over named places. */
export function overCategories(names, series, formatValue) {
  return {
    grid: { left: 12, right: 20, top: series.length > 1 ? 40 : 16, bottom: 8, containLabel: true },
    legend: { show: series.length > 1, top: 4, type: 'scroll' },
    tooltip: { trigger: 'axis', valueFormatter: formatValue },
    xAxis: {
      type: 'category',
      data: names,
      axisTick: { show: false },
      axisLine: { lineStyle: { color: '#cbd5e1' } },
      axisLabel: { color: '#64748b', width: 140, overflow: 'truncate' },
    },
    yAxis: { type: 'value', axisLabel: { color: '#64748b', formatter: formatValue }, splitLine: { lineStyle: { color: '#eef2f6' } } },
    series: series.map(each => ({ barMaxWidth: 44, ...each })),
  };
}
