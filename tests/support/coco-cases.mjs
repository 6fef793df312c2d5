// Seeded COCO evaluations that are full of what evaluators get wrong: crowds, equal scores, equal overlaps,
// overlaps and areas just on a threshold, mask areas, shuffled ids, and over 100 detections of a class.
import { seededRandom } from "./harness.mjs";

export const CASE_COUNT = 24;

export function cocoCase(seed) {
  const random = seededRandom(seed + 1);
  const below = (count) => Math.floor(random() * count);
  const pick = (list) => list[below(list.length)];
  // A coarse grid makes exact ties; hundredths make sums that round.
  const step = [8, 1, 0.01][seed % 3];
  const snap = (value) => Number((Math.round(value / step) * step).toFixed(2));
  const side = () => pick([32, 96, 16, 64, snap(8 + random() * 150)]);
  const anyBox = () => [snap(random() * 120), snap(random() * 120), side(), side()];
  const near = ([x, y, width, height]) =>
    pick([
      [x, y, width, height],
      [x, y, width / 2, height],
      [x, y, width, height * 0.75],
      [snap(x + random() * 12), snap(y + random() * 12), width, height],
    ]);

  const categories = [0, 3, 7, 90].map((id) => ({ id, name: `class ${id}` }));
  const images = Array.from({ length: 3 + below(12) }, (_, index) => {
    const number = below(1000) * 100 + index;
    const id = seed % 4 === 3 ? `frame${number}` : number + (seed % 2) * 2 ** 33;
    return { id, file_name: `${index}-picture.jpg`, width: 320, height: 320 };
  });
  const [annotations, results] = [[], []];
  const detect = (image, category, bbox) =>
    results.push({
      image_id: image.id,
      category_id: category.id,
      bbox,
      score: seed % 5 ? below(8) / 8 : random(),
    });
  for (const image of images) {
    for (let count = below(9); count > 0; count--) {
      const [bbox, category] = [anyBox(), pick(categories.slice(0, 3))];
      for (let copies = pick([1, 1, 1, 2]); copies > 0; copies--) {
        const area = bbox[2] * bbox[3] * pick([1, 1, 0.6]);
        const ids = { id: annotations.length + 1, image_id: image.id, category_id: category.id };
        annotations.push({ ...ids, bbox, area, iscrowd: Number(random() < 0.15) });
      }
      for (let tries = below(4); tries > 0; tries--) detect(image, category, near(bbox));
    }
    for (let count = pick([0, 5, 20, 500]); count > 0; count--) detect(image, pick(categories), anyBox());
  }
  const shuffled = results.map((result) => [random(), result]).sort((a, b) => a[0] - b[0]);
  return {
    truth: { info: {}, images, categories, annotations },
    results: shuffled.map(([, result]) => result),
  };
}
