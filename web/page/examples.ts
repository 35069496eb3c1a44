// The menus of examples.

import countedLoop from "../../examples/counted-loop.ll";
import firstLane from "../../examples/first-lane.ll";
import booleanSwitches from "../../examples/hints/boolean-switches.ll";
import followup from "../../examples/hints/followup.ll";
import misspelt from "../../examples/hints/misspelt.ll";
import unevenLanes from "../../examples/llvm/bitcast-of-uneven-lanes.ll";
import laneThroughInteger from "../../examples/llvm/gvn-lane-through-integer.ll";
import memcpyToInteger from "../../examples/llvm/memcpy-to-integer.ll";
import narrowIndex from "../../examples/llvm/scalarizer-narrow-index.ll";
import saturatingAdd from "../../examples/saturating-add.ll";
import selectToAnd from "../../examples/select-to-and.ll";
import laneLoad from "../../examples/shapes/lane-load.ll";
import laneStore from "../../examples/shapes/lane-store.ll";
import maskBit from "../../examples/shapes/mask-bit.ll";
import storeOneBit from "../../examples/store-one-bit.ll";
import doubleAsSum from "../../examples/wrong/double-as-sum.ll";
import floatPlusZero from "../../examples/wrong/float-plus-zero.ll";
import negatedQuotient from "../../examples/wrong/negated-quotient.ll";
import regroupedNsw from "../../examples/wrong/regrouped-nsw.ll";
import { CHECK_DEFAULTS, type Inputs } from "./state.ts";

export interface Example<T> {
  title: string;
  group?: string;
  inputs: T;
}

export type Examples<T> = [Example<T>, ...Example<T>[]];

function fold(title: string, file: string, group?: string): Example<Inputs["check"]> {
  const text = file.replace(/^; +irlaw check .*\n/m, "");
  return { title, group, inputs: { text, ...CHECK_DEFAULTS } };
}

const RIGHT = "Right on every target";
const FAMOUS = "Famous wrong folds";
const LLVM = "Faults of LLVM 22";
const SHAPES = "For every lane count and width";

export const FOLDS: Examples<Inputs["check"]> = [
  fold("Lane 0 by truncation", firstLane),
  fold("Saturating add, in 64 lanes", saturatingAdd, RIGHT),
  fold("A loop that counts down", countedLoop, RIGHT),
  fold("select as and", selectToAnd, FAMOUS),
  fold("x * 2 as x + x", doubleAsSum, FAMOUS),
  fold("-(x / c) as x / -c", negatedQuotient, FAMOUS),
  fold("Regrouping keeps nsw", regroupedNsw, FAMOUS),
  fold("x + 0.0 as x", floatPlusZero, FAMOUS),
  fold("Storing one bit of a mask", storeOneBit, FAMOUS),
  fold("A bitcast of uneven lanes", unevenLanes, LLVM),
  fold("A lane through an integer", laneThroughInteger, LLVM),
  fold("memcpy as an integer", memcpyToInteger, LLVM),
  fold("A narrow lane index", narrowIndex, LLVM),
  fold("Loading one lane alone", laneLoad, SHAPES),
  fold("Storing one lane alone", laneStore, SHAPES),
  fold("A sign as a bit of a mask", maskBit, SHAPES),
];

function layout(title: string, type: string, value: string, cast = ""): Example<Inputs["layout"]> {
  return { title, inputs: { type, value, cast, padding: "poison", paddingAt: "any" } };
}

export const LAYOUTS: Examples<Inputs["layout"]> = [
  layout("Lanes across bytes", "<5 x i3>", "<1, 3, 6, 0, 5>"),
  layout("A mask", "<8 x i1>", "<1, 0, 0, 1, 1, 1, 0, 0>"),
  layout("Poison in a bitcast", "<4 x i4>", "<1, poison, 3, 4>", "<2 x i8>"),
  layout("Floats", "<2 x float>", "<1.0, -2.5>"),
  layout("A struct with a gap", "{ i8, <2 x i16> }", "{ 1, <2, 3> }"),
];

function hints(title: string, text: string): Example<Inputs["hints"]> {
  return { title, inputs: { text, from: "", to: "llvm24" } };
}

export const MODULES: Examples<Inputs["hints"]> = [
  hints("Hints with booleans", booleanSwitches),
  hints("Hints that do nothing", misspelt),
  hints("A followup", followup),
];
