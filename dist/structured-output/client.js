window.__ModuleLoader__.load({id:"tripod-structured-output",factory:()=>({apply(){}})});
