// Turns, moves and zooms a map. Points follow the hand here; once it rests, the server lays the
// labels out again, so that the page, the download and the command line show one picture.

const DEGREES_PER_PIXEL = 0.4;
const ARROWS = new Map([
  ["ArrowLeft", [-25, 0]],
  ["ArrowRight", [25, 0]],
  ["ArrowUp", [0, -25]],
  ["ArrowDown", [0, 25]],
]);

/** @param {Element | null} element @param {string} name */
const numbers = (element, name) => (element?.getAttribute(`data-${name}`) ?? "").split(" ").map(Number);

/** @param {Element} figure */
export function addGestures(figure) {
  const picture = /** @type {HTMLElement} */ (figure.querySelector(".picture"));
  const svgLink = /** @type {HTMLAnchorElement} */ (figure.querySelector("[data-save=svg]"));
  const scene = () => picture.querySelector(".scene");
  const isFlat = scene()?.getAttribute("data-flat") === "true";
  let [yaw, pitch, zoom, panX, panY] = numbers(scene(), "camera");
  let request = new AbortController();
  let timer = 0;

  /** @param {number[]} place */
  function project([x, y, z]) {
    const [a, b] = [yaw, pitch].map((degrees) => (degrees * Math.PI) / 180);
    const [centreX, centreY] = numbers(scene(), "centre");
    const depth = z * Math.cos(a) - x * Math.sin(a);
    return [
      centreX + panX + zoom * (x * Math.cos(a) + z * Math.sin(a)),
      centreY + panY - zoom * (y * Math.cos(b) - depth * Math.sin(b)),
    ];
  }

  const camera = () => [yaw, pitch, zoom, panX, panY].map((x) => Number(x.toFixed(2))).join("_");

  function follow() {
    for (const point of picture.querySelectorAll("[data-at]")) {
      point.setAttribute("transform", `translate(${project(numbers(point, "at"))})`);
    }
    for (const line of picture.querySelectorAll("[data-from]")) {
      const ends = [...project(numbers(line, "from")), ...project(numbers(line, "to"))];
      ["x1", "y1", "x2", "y2"].forEach((name, i) => line.setAttribute(name, String(ends[i])));
    }
    request.abort();
    clearTimeout(timer);
    timer = setTimeout(() => {
      const address = new URL(location.href);
      address.searchParams.set("camera", camera());
      history.replaceState(null, "", address);
      redraw();
    }, 150);
  }

  async function redraw() {
    const source = new URL(figure.getAttribute("data-source") ?? "", location.href);
    const size = { width: picture.clientWidth, height: picture.clientHeight };
    for (const [name, value] of Object.entries({ ...size, camera: camera() })) source.searchParams.set(name, `${value}`);
    svgLink.href = source.href;
    request.abort();
    request = new AbortController();
    try {
      const response = await fetch(`${source}&inline=true`, { signal: request.signal });
      const svg = new DOMParser().parseFromString(await response.text(), "image/svg+xml");
      if (response.ok) picture.replaceChildren(svg.documentElement);
    } catch {
      // A later gesture has replaced this request, or the server is gone; the old labels stay.
    }
  }

  /** @param {number} dx @param {number} dy @param {boolean} pans */
  function drag(dx, dy, pans) {
    if (isFlat || pans) [panX, panY] = [panX + dx, panY + dy];
    else [yaw, pitch] = [(yaw + dx * DEGREES_PER_PIXEL) % 360, (pitch + dy * DEGREES_PER_PIXEL) % 360];
    follow();
  }

  /** @param {number} factor */
  function magnify(factor) {
    const next = Math.min(20, Math.max(0.5, zoom * factor));
    [panX, panY, zoom] = [(panX * next) / zoom, (panY * next) / zoom, next];
    follow();
  }

  /** @type {PointerEvent | null} */
  let last = null;
  picture.addEventListener("dragstart", (event) => event.preventDefault());
  picture.addEventListener("pointerdown", (event) => (last = event));
  picture.addEventListener("pointermove", (event) => {
    if (!last || event.buttons !== 1 || event.pointerId !== last.pointerId) return;
    const [dx, dy] = [event.clientX - last.clientX, event.clientY - last.clientY];
    // A hand that only trembles is still clicking; capturing the pointer makes it a drag.
    if (!picture.hasPointerCapture(event.pointerId) && Math.hypot(dx, dy) < 5) return;
    picture.setPointerCapture(event.pointerId);
    last = event;
    drag(dx, dy, event.shiftKey);
  });
  picture.addEventListener("wheel", (event) => {
    // Until the map is touched, the wheel scrolls the page. A pinch arrives with Ctrl.
    if (!event.ctrlKey && !picture.contains(document.activeElement)) return;
    event.preventDefault();
    magnify(Math.exp(-event.deltaY / 400));
  });
  picture.addEventListener("keydown", (event) => {
    const arrow = ARROWS.get(event.key);
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (arrow) drag(arrow[0], arrow[1], event.shiftKey);
    else if ("+=-".includes(event.key)) magnify(event.key === "-" ? 0.77 : 1.3);
    else return;
    event.preventDefault();
  });
  for (const button of figure.querySelectorAll("[data-zoom]")) {
    button.addEventListener("click", () => magnify(numbers(button, "zoom")[0]));
  }
  figure.querySelector("[data-save=png]")?.addEventListener("click", () => savePng(svgLink.href));
  new ResizeObserver(redraw).observe(picture);
}

/** At three times the size on screen, which is sharp in print. @param {string} source */
async function savePng(source) {
  const image = new Image();
  image.src = URL.createObjectURL(await (await fetch(source)).blob());
  await image.decode();
  const canvas = new OffscreenCanvas(3 * image.width, 3 * image.height);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  const href = URL.createObjectURL(await canvas.convertToBlob());
  Object.assign(document.createElement("a"), { href, download: "ciyi-map.png" }).click();
}
