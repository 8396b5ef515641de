// Times a Node canvas, composited by sharp. It speaks as worker.py does.
import { readFileSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { createCanvas } from "@napi-rs/canvas";
import sharp from "sharp";

const SIZE = 1024;
sharp.cache(false); // or it would keep the decoded base between runs

const partsOf = ({ geometry: { type, coordinates } }) =>
  type.startsWith("Multi") ? coordinates : [coordinates];

function draw({ base, tile: [z, tileX, tileY] }, fires, trail) {
  const context = createCanvas(SIZE, SIZE).getContext("2d");
  const worldPx = SIZE * 2 ** z;
  const trace = (lines) => {
    context.beginPath();
    for (const line of lines) {
      line.forEach(([longitude, latitude], index) => {
        const northing = Math.asinh(Math.tan((latitude * Math.PI) / 180)) / (2 * Math.PI);
        const x = (longitude / 360 + 0.5) * worldPx - tileX * SIZE;
        const y = (0.5 - northing) * worldPx - tileY * SIZE;
        index ? context.lineTo(x, y) : context.moveTo(x, y);
      });
    }
  };
  context.lineJoin = "round";
  context.fillStyle = "rgba(255, 80, 0, 0.4)";
  context.strokeStyle = "#b41400";
  context.lineWidth = 1.5;
  for (const rings of fires.features.flatMap(partsOf)) {
    trace(rings);
    context.fill("evenodd");
    context.stroke();
  }
  context.strokeStyle = "#143cc8";
  context.lineWidth = 3;
  trace(trail.features.flatMap(partsOf));
  context.stroke();
  const input = Buffer.from(context.getImageData(0, 0, SIZE, SIZE).data.buffer);
  const overlay = { input, raw: { width: SIZE, height: SIZE, channels: 4 } };
  return sharp(base).composite([overlay]).jpeg({ quality: 80, optimiseCoding: false }).toBuffer();
}

let scene, texts, ready;
for await (const line of createInterface({ input: process.stdin })) {
  const [folder, form] = JSON.parse(line);
  const read = (name) => readFileSync(`${folder}/${name}`);
  const parse = (text) => JSON.parse(text);
  if (scene?.folder !== folder) {
    scene = { folder, base: read("base.jpg"), ...parse(read("view.json")) };
    texts = [read("fires.geojson"), read("trail.geojson")];
    ready = texts.map(parse);
  }
  globalThis.gc();
  const started = process.cpuUsage();
  const picture = await draw(scene, ...(form === "text" ? texts.map(parse) : ready));
  const { user, system } = process.cpuUsage(started);
  writeFileSync(`${folder}/canvas.jpg`, picture);
  console.log((user + system) / 1000);
}
