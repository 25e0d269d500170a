// Carries the viewer's reports to Python until they are acknowledged, and keeps what outlives a
// session: the paused step in the address, and each page's link and undo steps in the tab's storage.

const STORAGE_KEY = "neural-lab-1";
const TALK_KEY = "neural-lab-talk-1"; // in local storage, so that it outlives the tab
const PATIENCE = 2000; // ms
const ADDRESS_GAP = 350; // ms; Safari refuses more than 100 changes of address in 30 s

// Storage can be full, or forbidden in a frame. The address alone then still holds the screen.
function storedPages() {
  try {
    return JSON.parse(sessionStorage.getItem(STORAGE_KEY)) ?? {};
  } catch {
    return {};
  }
}

function storePage(page, kept) {
  try {
    const worthKeeping = kept.link || kept.undo_steps.length;
    const pages = { ...storedPages(), [page]: worthKeeping ? kept : undefined };
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify(pages));
  } catch {
    // See above.
  }
}

function storedTalk() {
  try {
    return localStorage.getItem(TALK_KEY);
  } catch {
    return null;
  }
}

function storeTalk(link) {
  try {
    localStorage.setItem(TALK_KEY, link);
  } catch {
    // See above.
  }
}

function withStep(query, at) {
  const others = query.split("&").filter((pair) => pair && !pair.startsWith("at="));
  return (at < 0 ? others : [...others, `at=${at}`]).join("&");
}

/** Charts are costly to draw, so Python sends only those that the viewer can see. */
function chartsInView() {
  return [...document.querySelectorAll("[class*=st-key-chart_]")].flatMap((chart) => {
    const { top, bottom, height } = chart.getBoundingClientRect();
    return height && top < innerHeight && bottom > 0 ? chart.className.match(/chart_\w+/) : [];
  });
}

class Courier {
  outbox = [];
  number = Date.now();
  talk = storedTalk(); // the viewer's own
  at = null; // the step on screen, once the stage has said

  constructor() {
    addEventListener("neural-lab-report", ({ detail }) => {
      this.post(Object.assign(detail, { charts: chartsInView() }));
      this.flush();
    });
    addEventListener("neural-lab-pause", ({ detail }) => {
      this.at = detail;
      this.keep();
    });
    addEventListener("popstate", () => {
      [this.at, this.travelling, this.heading] = [null, true, null];
      this.insist();
    });
    addEventListener("storage", ({ key, newValue }) => {
      if (key !== TALK_KEY || !newValue) return;
      this.post({ name: "own_talk", value: (this.talk = newValue) }); // another tab has edited it
      this.flush();
    });
    addEventListener("hashchange", () => {
      this.takeFragment();
      this.flush();
    });
    addEventListener(
      "click",
      ({ target, isTrusted, ctrlKey, metaKey, shiftKey }) => {
        const link = target.closest?.("[data-testid=stPageLink-NavLink]");
        if (link && isTrusted && !(ctrlKey || metaKey || shiftKey))
          this.heading = {
            page: link.getAttribute("href").split("?")[0],
            until: Date.now() + PATIENCE,
          };
      },
      true,
    );
    const unsent = () => this.outbox.some((report) => report.name === "stroke");
    addEventListener("beforeunload", (event) => unsent() && event.preventDefault());
  }

  post(report) {
    this.outbox.push(Object.assign(report, { page: this.run.page, number: ++this.number }));
  }

  flush() {
    if (this.outbox.length) this.send("reports", [...this.outbox]);
    this.insist();
  }

  /** What was asked while the connection was down is asked again, until a run answers. */
  insist() {
    clearTimeout(this.asking);
    if (this.travelling)
      this.asking = setTimeout(() => dispatchEvent(new PopStateEvent("popstate")), PATIENCE);
    else if (this.outbox.length) this.asking = setTimeout(() => this.flush(), PATIENCE);
  }

  get resuming() {
    return this.outbox.some((report) => report.name === "resume");
  }

  /** Each run of the page says what it has received. Whatever it has not goes again. */
  update(run, send) {
    const before = this.run;
    for (const report of this.outbox) report.received = report.number <= run.acknowledged;
    this.outbox = this.outbox.filter((report) => !report.received);
    const switched = before && before.page !== run.page;
    if (switched) {
      if (this.at !== null && this.at !== before.at) this.post({ name: "paused", at: this.at });
      this.at = null;
    }
    Object.assign(this, { run, send });
    if (switched && !this.travelling) this.mendAddress();
    this.travelling = false;

    if (before?.session !== run.session && !this.resuming) {
      const pages = storedPages();
      if (Object.keys(pages).length) this.post({ name: "resume", pages });
    }
    this.keepTalk(before);
    this.takeFragment();
    this.keep();
    if (!this.leavesAgain()) this.flush();
  }

  keepTalk(before) {
    const { session, own_talk: own } = this.run;
    const known = before?.session === session;
    if (known && own.edits !== before.own_talk.edits) storeTalk((this.talk = own.link));
    else if (!known && this.talk) this.post({ name: "own_talk", value: this.talk });
  }

  /** Another site's settings, after a #. A browser never sends those, and one page takes them all. */
  takeFragment() {
    const { hash, pathname, search } = location;
    const { page, fragments } = this.run;
    if (!hash.includes("=")) return;
    if (page === fragments) {
      history.replaceState(history.state, "", pathname + search);
      this.post({ name: "link", value: hash });
    } else {
      const root = pathname.replace(new RegExp(`/?${page}/?$`), "");
      location.replace(`${root}/${fragments}${hash}`);
    }
  }

  /** A box commits as a page link takes its focus, and that request can overrule the link's own. */
  leavesAgain() {
    const { page, until = 0 } = this.heading ?? {};
    if (page === this.run.page || Date.now() > until) return false;
    const links = [...document.querySelectorAll(".st-key-pages a")];
    links.find((link) => link.getAttribute("href").split("?")[0] === page)?.click();
    return true;
  }

  /** The last page's final change can land on this page's address. */
  mendAddress() {
    const link = this.run.kept?.link ?? "";
    const pairs = (query) => {
      const all = [...new URLSearchParams(query)].filter(([name]) => !/^(at$|embed)/.test(name));
      return JSON.stringify(all.sort());
    };
    if (!this.isOnPage || pairs(location.search) === pairs(link)) return;
    history.replaceState(history.state, "", location.pathname + (link && `?${link}`));
    this.post({ name: "look" }); // Streamlit's own copy of the query is mended by the next run
  }

  get isOnPage() {
    return location.pathname.replace(/\/$/, "").endsWith(this.run.page);
  }

  keep() {
    const { page, kept, at } = this.run;
    if (kept && !this.resuming)
      storePage(page, { ...kept, link: withStep(kept.link, this.at ?? at) });
    if (!this.cooling) this.writeAddress();
  }

  writeAddress() {
    this.cooling = null;
    if (this.at === null || !this.isOnPage) return;
    const query = withStep(location.search.slice(1), this.at);
    if (query === location.search.slice(1)) return;
    history.replaceState(history.state, "", location.pathname + (query && `?${query}`));
    this.cooling = setTimeout(() => this.writeAddress(), ADDRESS_GAP);
  }
}

// Each page mounts this anew, and the reports of the last must not be lost.
export default function mount({ data, setTriggerValue }) {
  // The server was upgraded under this tab, whose scripts may misread what it now sends.
  if (window.courier && window.courier.run.release !== data.release) return location.reload();
  window.courier ??= new Courier();
  window.courier.update(data, setTriggerValue);
}
