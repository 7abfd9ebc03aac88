import { expose } from 'comlink'
import { describeProtocol, generateCode, generateProject } from '../../src/session/code.ts'
import { zipped } from '../code/zip.ts'
import { proposeImport, surveyModel } from '../models/reading.ts'
import type { CoderApi } from './api.ts'
import { sourceOf, updateFiles } from './files.ts'

const api: CoderApi = {
  updateFiles,
  generateCode: (program, ...rest) => generateCode(sourceOf(program), ...rest),
  describeProtocol: (program, deployment) => describeProtocol(sourceOf(program), deployment),
  zipProject: (program, deployment) => zipped(generateProject(sourceOf(program), deployment)),
  surveyModel: (model) => surveyModel(sourceOf('').files, model),
  proposeImport: (wishes) => proposeImport(sourceOf('').files, wishes),
}

expose(api)
