const findStage = () =>
  [...document.querySelectorAll("[data-testid=stBidiComponentIsolated]")]
    .map((host) => host.shadowRoot?.querySelector(".stage"))
    .find(Boolean);

// An urgent task posted during a frame runs just after that frame is painted.
const afterPaint = (task) => scheduler.postTask(task, { priority: "user-blocking" });

// The clock's time when something is first painted. Polling from outside would wait for Plotly.
const firstPaint = (isThere) =>
  new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error("Nothing was drawn")), 120000);
    const watch = () =>
      isThere() ? afterPaint(() => resolve(Date.now() / 1000)) : requestAnimationFrame(watch);
    requestAnimationFrame(watch);
  });

window.firstPicture = () => firstPaint(() => findStage()?.dataset.scene);
window.firstText = () => firstPaint(() => document.querySelector("[data-testid=stMarkdown] p"));

// Times the page from a slider's release to the frames that show the new stage and charts.
window.startStopwatch = () => {
  const drawn = () =>
    [...document.querySelectorAll(".js-plotly-plot")]
      .filter((chart) => chart.offsetHeight && chart.getBoundingClientRect().top < innerHeight - 60)
      .map(
        (chart) =>
          chart.querySelector(".scatterlayer path, .heatmaplayer image, .gl-container canvas") &&
          chart._fullData,
      );
  const [stage, charts] = [findStage(), drawn()];
  const scene = stage?.dataset.scene;

  window.stopwatch = new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error("Nothing was redrawn")), 15000);
    const times = {};
    const watch = (start) => {
      const now = drawn();
      const ready = {
        stage: stage?.dataset.scene !== scene || !stage,
        charts: now.length === charts.length && now.every((data) => data && !charts.includes(data)),
      };
      const painted = () => {
        for (const name in ready) if (ready[name]) times[name] ??= performance.now() - start;
        // Two settings can give the very same chart, which is then not redrawn.
        if (times.stage && performance.now() - start > 2500) times.charts ??= NaN;
        if (times.stage && "charts" in times) resolve(times);
        else requestAnimationFrame(() => watch(start));
      };
      afterPaint(painted);
    };
    const begin = ({ timeStamp }) => requestAnimationFrame(() => watch(timeStamp));
    addEventListener("pointerup", begin, { once: true, capture: true });
  });
};

window.framesPerSecond = (stage, seconds) =>
  new Promise((resolve) => {
    const { view } = stage.player;
    const draw = view.draw.bind(view);
    let frames = 0;
    view.draw = (...moment) => (frames++, draw(...moment));
    setTimeout(() => resolve(frames / seconds), 1000 * seconds);
  });

// For each stop that a slider reaches, how long and how many frames its trained picture took.
window.watchStops = () => {
  const stage = findStage();
  window.stops = [];
  const reached = ({ target, timeStamp }) => {
    const stop = { value: target.value, frames: 0 };
    window.stops.push(stop);
    const watch = () => {
      if (window.stops.at(-1) !== stop) return; // the thumb has moved on, and it never came
      stop.frames++;
      if (stage.classList.contains("waiting") && !stage.player.trial?.refusal)
        requestAnimationFrame(watch);
      else afterPaint(() => (stop.waited = performance.now() - timeStamp));
    };
    requestAnimationFrame(watch);
  };
  stage.addEventListener("input", reached);
};

// Counts the different pictures shown, and notes the longest gap between two frames.
window.watchPictures = () => {
  const { player } = findStage();
  window.pictures = { count: 0, longestGap: 0 };
  let [scene, before] = [player.scene, performance.now()];
  const watch = (now) => {
    window.pictures.count += player.scene !== scene;
    window.pictures.longestGap = Math.max(window.pictures.longestGap, now - before);
    [scene, before] = [player.scene, now];
    requestAnimationFrame(watch);
  };
  requestAnimationFrame(watch);
};

// Holds back everything that the page sends, as a slow network's round trip would.
window.delayNetwork = (milliseconds) => {
  const { send } = WebSocket.prototype;
  WebSocket.prototype.send = function (message) {
    setTimeout(() => send.call(this, message), milliseconds);
  };
};

window.toLastStep = () => {
  const { playback } = findStage().player;
  playback.seek(playback.last);
};

// Times a talk from the clicker's press to the frame that shows the next screen.
window.timeTurn = () => {
  const stage = findStage();
  const shown = () => [stage.dataset.scene, stage.querySelector(".place").textContent];
  const before = shown();
  window.turn = new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error("The screen did not change")), 15000);
    const watch = (start) =>
      requestAnimationFrame(() =>
        shown().every((now, at) => now !== before[at])
          ? afterPaint(() => resolve(performance.now() - start))
          : watch(start),
      );
    addEventListener("keydown", ({ timeStamp }) => watch(timeStamp), { once: true, capture: true });
  });
};
