// Preact, with templates in place of a build step. Whatever a template interpolates stays text.
export { html, render, useEffect, useRef, useState } from "/_static/htm/3.1.1/preact/standalone.module.js";
