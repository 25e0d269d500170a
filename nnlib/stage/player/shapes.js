// Marker outlines, under Plotly's names for them.

const ring = (corners, turn, radii) =>
  Array.from({ length: corners }, (_, corner) => {
    const angle = (2 * Math.PI * (corner + turn)) / corners;
    const radius = radii[corner % radii.length];
    return [radius * Math.sin(angle), -radius * Math.cos(angle)];
  });

const OUTLINES = {
  "triangle-up": ring(3, 0, [1.35]),
  "triangle-down": ring(3, 0.5, [1.35]),
  square: ring(4, 0.5, [1.25]),
  diamond: ring(4, 0, [1.25]),
  cross: ring(12, 1.5, [0.55, 1.3, 1.3]),
  x: ring(12, 0, [0.55, 1.3, 1.3]),
  pentagon: ring(5, 0, [1.15]),
  star: ring(10, 0, [1.45, 0.65]),
  hexagon: ring(6, 0, [1.1]),
};

export function traceShape(context, shape, x, y, radius, stretch = 1) {
  context.beginPath();
  if (shape === "circle") context.arc(x, y, radius, 0, 2 * Math.PI);
  else if (shape === "box") {
    context.roundRect(
      x - radius * stretch,
      y - radius,
      2 * radius * stretch,
      2 * radius,
      radius / 3,
    );
  } else
    for (const [across, down] of OUTLINES[shape])
      context.lineTo(x + across * radius, y + down * radius);
  context.closePath();
}
