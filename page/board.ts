import type { Overview } from '../src/board/views.js';
import { Boxes } from './boxes.js';
import { drawChart } from './chart.js';
import { WaitSection } from './section.js';

/** The three lists of waits and the chart, for one run of untild. */
export class Board {
  readonly boxes: Boxes;
  private readonly sections: WaitSection[];
  private filter = '';

  constructor(
    readonly run: string,
    onMore: () => void,
  ) {
    this.boxes = new Boxes(onMore);
    this.sections = (['open', 'failed', 'recent'] as const).map((name) => new WaitSection(name, run, this.boxes));
  }

  /** `filter` is the one that the overview was asked for with. */
  draw(overview: Overview, filter: string): void {
    this.boxes.begin();
    for (const section of this.sections) section.draw(overview[section.name], filter !== this.filter);
    drawChart(overview.chart, this.run, this.boxes);
    this.filter = filter;
  }
}
