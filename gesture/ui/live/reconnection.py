"""Streamlit reconnects to a restarted app without running its script, so a page would list what is gone."""

import streamlit as st

_JS = """
export default function ({ setTriggerValue }) {
  const app = document.querySelector("[data-test-connection-state]");
  const changes = new MutationObserver(() => {
    if (app.dataset.testConnectionState === "CONNECTED") setTriggerValue("back", true);
  });
  if (app) changes.observe(app, { attributeFilter: ["data-test-connection-state"] });
  // An app that has started again with a new token refuses this page, and asks for the token on a reload.
  const asking = setInterval(async () => {
    if (!app || app.dataset.testConnectionState === "CONNECTED") return;
    const health = await fetch("_stcore/health", { cache: "no-store" }).catch(() => null);
    if (health?.status === 403) location.reload();
  }, 1500);
  return () => {
    changes.disconnect();
    clearInterval(asking);
  };
}
"""

_component = st.components.v2.component("reconnection", js=_JS)


def rerun_on_reconnection() -> None:
    _component(key="reconnection", on_back_change=lambda: None, width="content")
