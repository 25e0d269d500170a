// Hands data to the stage after the stage itself was sent. The latest of each kind is kept for a
// stage that is still loading.

export default function mount({ data, setTriggerValue: send }) {
  const kind = data instanceof Uint8Array ? "previews" : data.kind;
  const detail = { kind, data, send };
  // Each parcel is a module of its own, and modules load in any order.
  const latest = window.parcels?.[kind]?.data;
  if (latest?.order > data.order && latest.session === data.session) return;
  if (kind !== "previews") window.parcels = { ...window.parcels, [kind]: detail };
  dispatchEvent(new CustomEvent("neural-lab-parcel", { detail }));
}
