// Zoom and pan happen in the browser alone. A crop goes back to Python, as fractions of the picture.
export default function ({ parentElement, data, setTriggerValue }) {
  const find = (selector) => parentElement.querySelector(selector);
  const [stage, image, box, cropButton] = [".stage", "img", ".box", "[data-do=crop]"].map(find);
  if (stage.view?.subject !== data.subject) stage.view = { subject: data.subject, zoom: 1, x: 0.5, y: 0.5 };
  const view = stage.view; // x and y are the point of the picture that lies at the centre.
  const clamp = (value, least = 0, most = 1) => Math.min(most, Math.max(least, value));
  let drag = null;

  function layout() {
    const scale = view.zoom * Math.min(stage.clientWidth / data.width, stage.clientHeight / data.height);
    const [width, height] = [data.width * scale, data.height * scale];
    return { width, height, left: stage.clientWidth / 2 - view.x * width, top: stage.clientHeight / 2 - view.y * height };
  }
  function place(element, rectangle) {
    for (const [side, pixels] of Object.entries(rectangle)) element.style[side] = `${pixels}px`;
  }
  function draw() {
    [view.x, view.y] = view.zoom === 1 ? [0.5, 0.5] : [clamp(view.x), clamp(view.y)];
    place(image, layout());
  }
  function pointer(event) {
    const bounds = stage.getBoundingClientRect();
    return [event.clientX - bounds.left, event.clientY - bounds.top];
  }
  function fraction([x, y]) {
    const { left, top, width, height } = layout();
    return [(x - left) / width, (y - top) / height];
  }
  function pan(right, down) {
    const { width, height } = layout();
    view.x -= right / width;
    view.y -= down / height;
    draw();
  }
  function zoom(factor, at = [stage.clientWidth / 2, stage.clientHeight / 2]) {
    const before = fraction(at);
    view.zoom = clamp(view.zoom * factor, 1, 32);
    const after = fraction(at);
    view.x += before[0] - after[0];
    view.y += before[1] - after[1];
    draw();
  }
  function setCropping(on) {
    stage.classList.toggle("cropping", on);
    cropButton.setAttribute("aria-pressed", on);
    find(".hint").hidden = !on;
    box.hidden = true;
  }
  function corners(a, b) {
    return [[Math.min(a[0], b[0]), Math.min(a[1], b[1])], [Math.max(a[0], b[0]), Math.max(a[1], b[1])]];
  }
  function crop(a, b) {
    const [left, top, right, bottom] = corners(a, b).flatMap(fraction).map((value) => clamp(value));
    setCropping(false);
    if ((right - left) * data.width >= 8 && (bottom - top) * data.height >= 8) {
      setTriggerValue("crop", [left, top, right, bottom]);
    }
  }

  const cropping = () => stage.classList.contains("cropping");
  const actions = { in: () => zoom(1.4), out: () => zoom(1 / 1.4), fit: () => zoom(0), crop: () => setCropping(!cropping()) };
  const keys = {
    "+": actions.in, "=": actions.in, "-": actions.out, 0: actions.fit,
    ArrowLeft: () => pan(40, 0), ArrowRight: () => pan(-40, 0), ArrowUp: () => pan(0, 40), ArrowDown: () => pan(0, -40),
    Enter: () => data.croppable && crop([0, 0], [stage.clientWidth, stage.clientHeight]),
    Escape: () => setCropping(false),
  };
  for (const button of stage.querySelectorAll("button")) button.onclick = actions[button.dataset.do];
  stage.onkeydown = (event) => {
    if (!keys[event.key] || event.ctrlKey || event.metaKey || (event.key === "Enter" && event.target !== stage)) return;
    event.preventDefault();
    keys[event.key]();
  };
  stage.onwheel = (event) => {
    event.preventDefault();
    zoom(Math.exp(-event.deltaY / 500), pointer(event));
  };
  stage.onpointerdown = (event) => {
    if (event.target.closest("button")) return;
    drag = pointer(event);
    stage.setPointerCapture(event.pointerId);
  };
  stage.onpointermove = (event) => {
    if (!drag) return;
    const now = pointer(event);
    if (cropping()) {
      const [[left, top], [right, bottom]] = corners(drag, now);
      box.hidden = false;
      place(box, { left, top, width: right - left, height: bottom - top });
    } else {
      pan(now[0] - drag[0], now[1] - drag[1]);
      drag = now;
    }
  };
  stage.onpointerup = (event) => {
    if (drag && cropping()) crop(drag, pointer(event));
    drag = null;
  };

  stage.style.height = data.stageHeight;
  cropButton.hidden = !data.croppable;
  Object.assign(image, { src: data.source, alt: data.description });
  const resizing = new ResizeObserver(draw);
  resizing.observe(stage);
  draw();
  return () => resizing.disconnect();
}
