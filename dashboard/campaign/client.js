/** @file The name under which this browser asks, which tells its points from an instrument's. */

import { randomKey } from "../api/request.js";

const KEY = "strandline-client";

export const CLIENT = localStorage.getItem(KEY) ?? `dashboard ${randomKey().slice(-6)}`;
localStorage.setItem(KEY, CLIENT);
